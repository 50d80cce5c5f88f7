// The data that the Python beside this folder writes into the page, and the graph that is built from it.

type Tally = Record<string, number>;

interface Commit { repo: string; commit: string; date: string; subject: string; url: string | null }

interface Counts {
  notes: number; living: number; records: number; watched: number;
  stale: number; doubted: number; sound: number; unchecked: number; unwatched: number;
}

interface Summary extends Counts {
  vault: string;
  date: string;
  past: boolean;
  evidence: "none" | "commits" | "diff";
  reasons: Tally;
  projects: (Counts & { name: string })[];
  causes: (Commit & { notes: number })[];
  longest_wait: { path: string; since: string; days: number } | null;
  broken_links: number;
  last_run: { date: string; failed: boolean } | null;
  next: { command: string; why: string } | null;
  problems: number;
  trend: { day: string; stale: Tally; doubted: Tally }[];
}

interface Fix { certain: boolean; edits: { line: number; column: number; old: string; new: string }[] }

interface Sentence { line: number; text: string; words: string[]; fixes: Fix[]; supersede: boolean }

interface Proof {
  sentences: Sentence[];
  anchor: string | null;
  facts: [kind: string, now: string][];
  commits: Commit[];
  diff: string[];
}

interface Entry {
  path: string; title: string; project: string; state: string; reason: string; since: string | null;
  proofs: Proof[];
}

interface BrokenLink { source: string; link: string; is_fragment: boolean; likely_target: string | null }

interface PageData {
  summary: Summary;
  queue: Entry[];
  links: BrokenLink[];
  network: {
    notes: [path: string, title: string, project: string, state: string, type: string, status: string][];
    code: [repo: string, path: string, symbol: string | null, fate: "" | "gone" | "renamed"][];
    edges: Record<string, number[]>;
  };
}

/** A note, a piece of code, or a project or repo that stands for its `members`. */
interface GraphNode {
  id: string;
  name: string;
  state: string;
  place: Record<string, string>; // the parameters of its address
  ties: { relation: string; other: GraphNode; outgoing: boolean }[];
  folders: string[]; // where it lies, the outermost first
  hint?: string; // as many of those as tell it from its namesakes
  group?: GraphNode;
  kind?: string;
  members?: GraphNode[];
  type?: string;
  status?: string;
  fate?: string;
  words?: string;
}

interface Scene {
  nodes: GraphNode[];
  edges: { source: number; target: number; ties: number; isFar: boolean }[];
  shown: number;
  of: number;
}

/** A node as the layout sees it. `padding` is kept free around it. */
interface Disc { x: number; y: number; radius: number; padding: number }
