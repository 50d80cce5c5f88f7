export type Level = { price: number; size: number };

export class Ladder {
  private levels: Level[] = [];
  private frame = 0;

  constructor(private draw: (levels: Level[]) => void) {}

  update(levels: Level[]): void {
    this.levels = levels;
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.draw(this.levels));
  }
}
