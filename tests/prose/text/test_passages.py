from stilltrue.prose.text.passages import Passages, quoted


def test_a_callouts_title_is_quoted_apart_from_its_text():
    expected = {
        "> [!tip] Fetching\n> Call `f(a)`\n> first. Then wait.": "Call `f(a)` first.",
        "\ufeff> > [!tip]- Rows. Fetching\r\n> > Call `f(a)`.": "Call `f(a)`.",
        "Text.\n\n> [!NOTE]\n> Call `f(a)`.": "Call `f(a)`.",
        "> [!tip]+ Call `f(a)`\n> It fetches.": "Call `f(a)`",
        "> [!tip] Fetching\n> Wait. Call `f(a)`.": "Call `f(a)`.",
        "> [a] Fetching\n> calls `f(a)`.": "[a] Fetching calls `f(a)`.",
    }
    for text, quote in expected.items():
        at = text.index("f(a)")
        assert quoted(text, Passages(text, []).sentence(at), (at, at + 4)) == quote


def test_a_number_in_bold_ends_no_sentence():
    text = "It is 3. **1. The gate** calls `drain_all`."
    start, end = Passages(text, []).sentence(text.index("drain_all"))
    assert text[start:end] == "**1. The gate** calls `drain_all`."


def test_a_very_long_passage_is_cut_after_its_sentences():
    text = "It calls `load_user` here. " * 1000
    passages = Passages(text, [])
    parts = {passages.around(offset) for offset in range(0, len(text), 100)}
    assert all(end - start <= 4000 and text[start:end].startswith("It calls") for start, end in parts)
