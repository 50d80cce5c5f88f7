from stilltrue.prose.text.passages import Passages


def test_a_number_in_bold_ends_no_sentence():
    text = "It is 3. **1. The gate** calls `drain_all`."
    start, end = Passages(text, []).sentence(text.index("drain_all"))
    assert text[start:end] == "**1. The gate** calls `drain_all`."
