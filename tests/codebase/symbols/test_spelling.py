import pytest

from stilltrue.codebase.symbols.parsing import parse
from stilltrue.codebase.symbols.spelling import own_name, resolve, respell
from stilltrue.errors import TextError

RUST = "crates/engine/src/queue.rs"
SOURCES = {
    RUST: """
        struct Queue<T> { len: usize, cap: usize }
        impl<T> Queue<T> { fn drain() {} fn len() {} fn new() {} fn r#try() {} }
        impl<T> Drain for Queue<T> { fn drain() {} fn flush() {} }
        impl Display for Queue { fn fmt() {} }
        impl Debug for Queue { fn fmt() {} }
        impl From<u8> for Queue { fn from() {} }
        impl From<io::Error> for Queue { fn from() {} }
        impl Iter for Queue { fn iter() {} }
        impl Iter for &Queue { fn iter() {} }
        impl Stack { fn new() {} }
        fn open() {}
        macro_rules! open { () => {} }
        macro_rules! only { () => {} }
        mod tests { fn open() {} }
    """,
    "src/pkg/mod.py": "class Q:\n    def drain(self): ...\ndef free(): ...",
    "src/q.ts": "class Q { constructor() {}; drain() {}; #size = 1 }",
    "pkg/queue/q.go": "func (q *Q) Drain() {}\nfunc New() {}",
    "src/com/shop/Q.java": "class Q { Q() {} int size; int size() {} }",
    "q.rb": "class Q\n def self.drain; end\n def drain; end\n def save!; end\n def [](a); end\nend",
    "q.cpp": "void Q::operator()() {}\nbool Q::operator<(Q a) {}",
}
SCIP = "rust-analyzer cargo engine 0.1.0 "
EXPECTED = {
    RUST: {
        "Queue::drain": [
            *("drain", "drain()", "Queue.drain", "Queue#drain", "Queue::drain(&mut self)", "`Queue::drain`"),
            *("Queue<T>::drain", "Queue::<Vec<T>>::drain", "<Queue<T>>::drain", "fn drain"),
            *("queue::Queue::drain", "crate::queue::Queue::drain", "engine::queue::Queue::drain"),
            *("engine::Queue::drain", "shop_engine::queue::Queue::drain"),
            SCIP + "queue/impl#[`Queue<T>`]drain().",
        ],
        "<Queue as Drain>::drain": ["<engine::queue::Queue<T> as a::Drain>::drain", "Drain::drain"],
        "<Queue as Drain>::flush": ["Queue::flush", SCIP + "queue/impl#[`Queue<T>`][Drain]flush()."],
        "<Queue as Display>::fmt": [
            "<Queue as std::fmt::Display>::fmt",
            "crate::queue::<Queue as Display>::fmt",
        ],
        "<Queue as Display>::fmt | <Queue as Debug>::fmt": ["fmt", "Queue::fmt"],
        "<Queue as From<io::Error>>::from": ["<Queue as From<std::io::Error>>::from"],
        "<Queue as From<u8>>::from | <Queue as From<io::Error>>::from": ["<Queue as From>::from"],
        "<&Queue as Iter>::iter": ["<&'a Queue<T> as Iter>::iter"],
        "Queue::new | Stack::new": ["new"],
        "Queue::len": ["len", "Queue.len", SCIP + "queue/impl#[Queue]len()."],
        "field Queue::len": ["field len", SCIP + "queue/Queue#len."],
        "Queue::cap": ["cap", "Queue.cap"],
        "Queue::r#try": ["try", "Queue.r#try"],
        "Queue": ["struct Queue", "Queue<T>", SCIP + "queue/Queue#"],
        "open": ["open()", "crate::queue::open", SCIP + "queue/open()."],
        "tests::open": ["engine::queue::tests::open", SCIP + "queue/tests/open()."],
        "open!": ["crate::open!", "open!()", SCIP + "open!"],
        "only!": ["only"],
        "": [
            *("Other::drain", "Other::open", "Queue::open", "other::open", "crate::other::Queue::drain"),
            *("<Queue as Other>::drain", "drain!", "queue", "", "Queue::", "<Queue"),
            *(SCIP + "queue/drain().", SCIP + "other/open().", SCIP + "queue/Other#open()."),
        ],
    },
    "src/pkg/mod.py": {
        "Q.drain": [
            "pkg.mod.Q.drain",
            "pkg.Q.drain",
            "Q::drain",
            "scip-python python a 1 `pkg.mod`/Q#drain().",
        ],
        "free": ["mod.free", "pkg.mod:free"],
        "": ["other.free", "Q.free", "mod.pkg.free"],
    },
    "src/q.ts": {
        "Q.drain": ["scip-typescript npm demo 1.0.0 src/`q.ts`/Q#drain()."],
        "Q.constructor": ["scip-typescript npm my  demo 1.0.0 src/`q.ts`/Q#`<constructor>`()."],
        "Q.#size": ["#size", "Q#size"],
    },
    "pkg/queue/q.go": {
        "Q.Drain": ["(*Q).Drain", "queue.(*Q).Drain", "example.com/shop/pkg/queue.Q.Drain"],
        "New": ["queue.New"],
        "": ["other.New"],
    },
    "src/com/shop/Q.java": {"Q": ["com.shop.Q"], "Q.Q": ["Q()"], "Q.size": ["com.shop.Q#size(int)", "size"]},
    "q.rb": {
        "Q.drain | Q#drain": ["drain"],
        "Q#drain": ["Q#drain()"],
        "Q#save!": ["save!"],
        "Q#[]": ["Q.[]"],
    },
    "q.cpp": {"Q::operator()": ["operator()"], "Q::operator<": ["Q::operator <(Q)"]},
}


def symbols_of(path, source):
    return parse(path, source.encode()).outline.symbols


@pytest.mark.parametrize(
    ("path", "spelling", "names"),
    [(path, one, names) for path, cases in EXPECTED.items() for names, many in cases.items() for one in many],
)
def test_resolve(path, spelling, names):
    found = resolve(spelling, path, symbols_of(path, SOURCES[path]))
    assert " | ".join(symbol.name for symbol in found) == names


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("<a::Queue<T> as From<u8>>::from()", "from"),
        ("<() as Params>::bind", "bind"),
        ("open!", "open"),
        ("Q::operator ==", "operator"),
        ("field Queue::len", "len"),
        (SCIP + "queue/impl#[Queue]drain().", "drain"),
    ],
)
def test_own_name(spelling, name):
    assert own_name(spelling) == name


@pytest.mark.parametrize(
    "spelling", ["", "Queue::", "<Queue", "the drain function", "a" * 5000], ids=range(5)
)
def test_a_malformed_spelling_is_refused(spelling):
    with pytest.raises(TextError, match="cannot read"):
        own_name(spelling)


DRAIN = "impl Queue { fn drain() {} }"
POOL = "crates/engine/src/pool/mod.rs"


@pytest.mark.parametrize(
    ("spelling", "new_path", "new_source", "expected"),
    [
        ("Queue<T>::drain", POOL, DRAIN, "Queue<T>::drain"),
        ("queue::Queue::drain", POOL, DRAIN, "pool::Queue::drain"),
        ("crate::queue::Queue::drain()", POOL, DRAIN, "crate::pool::Queue::drain()"),
        ("engine::Queue::drain", POOL, DRAIN, "engine::Queue::drain"),
        (
            "engine::queue::Queue::drain",
            "crates/engine/src/queue/a.rs",
            DRAIN,
            "engine::queue::a::Queue::drain",
        ),
        ("engine::queue::Queue::drain", "crates/my-core/src/lib.rs", DRAIN, "my_core::Queue::drain"),
        ("shop_engine::queue::Queue::drain", "crates/io/src/a.rs", DRAIN, "shop_io::a::Queue::drain"),
        ("Queue#drain", RUST, "impl Pool { fn flush() {} }", "Pool#flush"),
        ("drain()", RUST, "impl Queue { fn flush() {} }", "flush()"),
        ("drain", POOL, DRAIN + "impl Stack { fn drain() {} }", "Queue::drain"),
        ("Queue.drain", POOL, "impl A for Queue { fn drain() {} }" + DRAIN, "<Queue as A>::drain"),
        (SCIP + "queue/impl#[Queue]drain().", POOL, DRAIN, "Queue::drain"),
    ],
)
def test_respell_rust(spelling, new_path, new_source, expected):
    [old] = resolve(spelling, RUST, symbols_of(RUST, DRAIN))
    symbols = symbols_of(new_path, new_source)
    assert respell(spelling, RUST, old, new_path, symbols[0], symbols) == expected


@pytest.mark.parametrize(
    ("spelling", "old_path", "new_path", "expected"),
    [
        ("pkg.mod.f", "pkg/mod.py", "src/pkg/mod.py", "pkg.mod.f"),
        ("pkg.mod.f", "src/pkg/mod.py", "src/pkg/sub/__init__.py", "pkg.sub.f"),
        ("pkg.mod.f", "src/pkg/mod.py", "src/other/a.py", "other.a.f"),
        ("mod.f", "src/pkg/mod.py", "src/pkg/sub/a.py", "a.f"),
        ("pkg.f", "src/pkg/mod.py", "src/pkg/a.py", "pkg.f"),
    ],
)
def test_respell_python(spelling, old_path, new_path, expected):
    symbols = symbols_of(old_path, "def f(): ...")
    assert respell(spelling, old_path, symbols[0], new_path, symbols[0], symbols) == expected
