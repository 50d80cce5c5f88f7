import pytest
from hypothesis import given
from hypothesis import strategies as st

from stilltrue.vault.links.resolver import Resolver


@pytest.mark.parametrize(
    ("files", "source", "link", "opens"),
    [
        ("LOG.md a/b/LOG.md", "a/b/s.md", "LOG", "LOG.md"),
        ("b/LOG.md wxyz/LOG.md", "wxyz/s.md", "LOG", "wxyz/LOG.md"),
        ("b/LOG.md wxyz/LOG.md", "wxyz/deep/s.md", "LOG", "b/LOG.md"),
        ("a/b/LOG.md wxyz/LOG.md", "s.md", "LOG", "a/b/LOG.md"),
        ("a/b/LOG.md", "s.md", "b/LOG", "a/b/LOG.md"),
        ("a/b/LOG.md b/LOG.md", "a/b/s.md", "b/LOG", "b/LOG.md"),
        ("Log.md", "s.md", "LOG.MD", "Log.md"),
        ("y.md", "a/s.md", "../y", "y.md"),
        ("web-api/LOG.md", "s.md", "api/LOG", "web-api/LOG.md"),
        ("api/LOG.md api-v2/x/LOG.md", "api-v2/s.md", "LOG", "api-v2/x/LOG.md"),
        ("a/y.md", "s.md", "/y", None),
        ("Plan.base", "s.md", "Plan", None),
        ("Plan.base", "s.md", "Plan.base", "Plan.base"),
        ("a.md", "s.md", "", "s.md"),
        ("a/y.md y.md", "a/s.md", "./y", "a/y.md"),
        ("y.md", "a/s.md", "../../../y", "y.md"),
        ("a/y.md", "s.md", "a/../a/y", None),
        ("a/y.md", "s.md", "/a/y", "a/y.md"),
        ("a/y.md", "s.md", "a/", None),
        ("v1.2.md", "s.md", "v1.2", "v1.2.md"),
        ("x.png x.png.md", "s.md", "x.png", "x.png"),
        ("x.png x.png.md", "s.md", "x.png.md", "x.png.md"),
        ("Makefile", "s.md", "Makefile", None),
        (".trash/a.md b/.a.md", "s.md", "a", None),
        ("Cafe\u0301.md", "s.md", "CAF\xc9", "Cafe\u0301.md"),
        ("b/LOG.md a/LOG.md", "s.md", "LOG", "a/LOG.md"),
    ],
)
def test_resolve(files, source, link, opens):
    assert Resolver(files.split()).resolve(link, source) == opens
    assert Resolver(reversed(files.split())).resolve(link, source) == opens


def step_by_step(files, target, source):
    target, folder = target.lower(), source.lower().split("/")[:-1]

    def named():
        return [path for path in files if path.lower().split("/")[-1] == target.split("/")[-1]]

    if "." not in target.split("/")[-1] or not named():
        target += ".md"
    candidates = named()
    if "/" not in target and len(candidates) == 1:
        return candidates[0]
    rooted = target.startswith("/")
    if target.startswith(("./", "../")):
        above = list(folder)
        while target.startswith(("./", "../")):
            step, _, target = target.partition("/")
            above = above[:-1] if step == ".." else above
        target = "/".join([*above, target])
    target = target.removeprefix("/")
    exact = [path for path in candidates if path.lower() == target]
    if exact or rooted:
        return min(exact, default=None)
    ending = [path for path in candidates if path.lower().endswith(target)]
    near = [path for path in ending if path.lower().startswith("/".join(folder))]
    return min(near or ending, key=lambda path: (len(path), path.lower(), path), default=None)


def paths(folders, names):
    steps = st.tuples(st.lists(st.sampled_from(folders), max_size=3), st.sampled_from(names))
    return steps.map(lambda pair: "/".join([*pair[0], pair[1]]))


FILES = paths(["a", "A", "ab", "b", "b-a"], ["x.md", "X.md", "x.png", "y.md"])
TARGETS = paths(["a", "b", "ab", ".", "..", ""], ["x", "x.md", "x.png", "Y"])


@given(st.sets(FILES, max_size=12), st.lists(st.tuples(TARGETS, FILES), min_size=5, max_size=20))
def test_the_indexes_change_no_answer(files, links):
    resolver = Resolver(files)
    for target, source in links:
        opens, candidates = resolver.resolve(target, source), resolver.candidates(target, source)
        assert opens == step_by_step(files, target, source)
        assert opens in candidates or (opens is None and not candidates)


def test_candidates():
    resolver = Resolver(["LOG.md", "p/a/LOG.md", "q/a/LOG.md"])
    assert resolver.candidates("log", "s.md") == ["LOG.md", "p/a/LOG.md", "q/a/LOG.md"]
    assert resolver.candidates("a/LOG", "s.md") == ["p/a/LOG.md", "q/a/LOG.md"]
    assert resolver.candidates("./LOG", "q/a/s.md") == ["q/a/LOG.md"]
