from stilltrue.prose.text.passages import Passages


def test_a_number_in_bold_ends_no_sentence():
    text = "It is 3. **1. The gate** calls `drain_all`."
    start, end = Passages(text, []).sentence(text.index("drain_all"))
    assert text[start:end] == "**1. The gate** calls `drain_all`."


def test_a_very_long_passage_is_cut_after_its_sentences():
    text = "It calls `load_user` here. " * 1000
    passages = Passages(text, [])
    parts = {passages.around(offset) for offset in range(0, len(text), 100)}
    assert all(end - start <= 4000 and text[start:end].startswith("It calls") for start, end in parts)
