from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from stilltrue.vault.markdown.link_syntax import text_links
from stilltrue.vault.markdown.quoting import code_span

PIECES = ["`", "``", "[[a]]", "[a](b)", "#tag", "<b>", " ", "\n", "\r", "\\", "=", "$=", "\udce9", "é"]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_is_one_span_that_dataview_does_not_run(text):
    line = f"- {code_span(text)} end".encode().decode()
    [inline] = [token for token in MarkdownIt().parse(line) if token.type == "inline"]
    assert [token.type for token in inline.children] == ["code_inline", "text"]
    assert not inline.children[0].content.lstrip().startswith(("=", "$="))
    assert not list(text_links(line))
