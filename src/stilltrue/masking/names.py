"""Find credentials by the names that they are given: `DB_PASSWORD = "…"`, `--token …`, `the secret is …`."""

from collections.abc import Iterator

from stilltrue.patterns import regex

_WORD = regex(r"[A-Z]+(?![a-zñ])|[A-Z]?[a-zñ]+")
_PASSWORD = regex(
    r"\w*(?:pass(?:word|wd|phrase|code|wort)|secret|contrase[nñ]a)s?|\w{0,5}pwd?|creds|credentials?"
)
_KEY = regex(r"\w*token|tokens|(?:api|auth|access|secret|private|priv|app)?keys?|auth|bearer|psk|pepper|salt")
_ONLY_LAST = regex(r"(?:db|key|store|ssh|smtp)?pass|pin|pat|authorization|cookie|jwt|login|hmac|keypair|seed")
_RECOVERY_PHRASE = regex(r"(?:mnemonic|(?:seed|recovery) (?:phrase|words))$")
# A last word that tells about a credential, as in `TOKEN_TTL`.
_ABOUT = regex(
    r"(?:ttl|prefix|suffix|len|length|size|count|limit|budget|min|max|name|header|field|param|path|file|dir"
    r"|url|uri|endpoint|route|host|port|env|var|type|kind|mode|method|scheme|format|pattern|regex|re|algorithm"
    r"|timeout|expiry|lifetime|age|interval|ms|sec|second|minute|hour|day|bit|byte|round|attempt|version"
    r"|enabled|required|label|error|message|prompt|policy|provider|table|column|separator|index|usage|used)e?s?"
)
# A word before `key`, `token` or `pass` that gives it another meaning, as in `SORT_KEY`.
_OTHER_MEANING = regex(
    r"cache|sort|primary|foreign|partition|storage|config|settings?|query|map|group|row|index|lookup|meta|state"
    r"|context|routing|idempotency|public|hot|max|min|num|per|total|input|output|eos|bos|pad|unk|stop|next"
    r"|cancel|cancellation|first|second|last|render|must|should|random|rng"
)
_ACCESS = regex(r"api|access|auth|private|signing|encryption|bearer|admin|valid")
_NO_VALUE = regex(r"(?i)true|false|none|null|nil|undefined|string|--[a-z-]+|\[masked.*|\W*")
_PLACEHOLDER = regex(r"\$[{(]|\$[A-Z_]+$|<[\w /|-]+>$|\{\{|\{\w*\}$|%s$")
_NUMBER = regex(r"-?[\d_,.]+")
_SHORTEST_NUMERIC_KEY = 8
_LONGEST_INSTRUCTION = 8  # an assembler has mnemonics too
_LETTERS_AND_DIGITS = regex(r"(?=[^-]*\d)(?=.*[A-Za-z])[\w+/=!@#%-]{6,}[.,]*")

_HINTS = (
    "key pass pw secret token bearer contrase cred auth psk pepper salt pin _pat cookie jwt hmac seed"
    r" mnemonic recovery log\w{0,4}\W?[io]n sign\W?in account"
)
# One pattern a hint, since a search that starts with plain text is many times faster than an alternation.
_NAME_ENDS = [
    (hint[:3], regex(rf"""{hint}[\w-]{{0,40}}+(?=["'`*\]:=>(),.\s]|\Z)""")) for hint in _HINTS.split()
]
_NAME_START = regex(r"(?i)(?:api |access |secret )?[\w-]*$")
_LONGEST_NAME, _LONGEST_LOGIN = 80, 12
_QUOTED = (
    r'''\*?[bfru@]?#*(?P<quoted>"{3}(?s:.{1,4000}?)"{3}|"(?:[^"\\\n]|\\.){1,4000}+"'''
    r"|'[^'\n]{1,4000}+'|`[^`\n]{1,4000}+`)"
)
_VERBS = (
    r"(?: (?:for|of|on)(?: [\w-]+){1,3}?)?"
    r" (?:\(?(?:is|was|are|to|now|set|still|defaults?|holds|equals|stays|currently|by|\|):? ){1,4}"
)
_GIVEN = regex(
    rf"""["'`*\]]{{0,3}}+(?P<sign>[ \t]*+(?:=>|[:?]=|!?=+|:(?!:))\**[ \t]*+|{_VERBS}|[ \t]++)"""
    r"(?:(?:Bearer|Basic|Token) )?+(?!(?:\*\*|[\w.@-]{1,80}+[/:])?\[masked)"
    rf"""(?:{_QUOTED}|["']?(?P<bare>[^\s"'`]{{3,4000}}+))(?P<last>[ \t\r]*(?:\n|\Z| #))?"""
)
# A string further on in the statement: after a type, in a call, on the next line, or as a default.
_FURTHER_ON = regex(
    r"""(?:["'][\])]|["'](?=,)|(?=[ \t]*[:=(|?]| \w+ =|\[\]))"""
    r"""(?:(?:[^"'`,;\n]|'static|; ?\w+\]){0,60}?(?:[=(\[|]|\?\?| or)|,)"""
    r"""(?:(?<=\()["']\w+["'](?:,|\) *(?:or|\|\||\?\?|\.\w+\()))?"""
    rf"[\s\\]{{0,40}}+{_QUOTED}"
)
# The name is itself a string, as a flag's or a header's is, or it is that of a function that gives the value.
_APART = [
    regex(rf"""(?:["'](?:(?!name\b)[^)}}\]>]){{0,300}}?|\s+)\b(?:value|default\w*)["']? ?[:=] ?{value}""")
    for value in (_QUOTED, r"""(?<=value: )(?P<quoted>[^\s"'].{0,4000})""")
] + [regex(rf"\([^()]{{0,80}}\)[^\n{{]{{0,60}}?(?:[:{{]\s*return |(?:\{{|=>)\s*)(?:[\w:]+\()?{_QUOTED}")]
_DEFAULT_ABOVE = regex(rf"default\w* = {_QUOTED}[^\]]*\]\s*(?:pub )?\Z")
_IN_A_CALL = regex(r"""\w\((?:&?[\w.]+, )?\s*["'][\w.]*\Z""")
_LIKE_A_PASSWORD = regex(r"""(["'])(?=[^\s"'-]*\d)(?=[^\s"']*[A-Za-z])[\w+=!@#%$^&*-]{8,200}\1""")
_REACH = 200
# Several lines of values: a list or a table in code, or what is indented below a key in YAML.
_LIST = regex(
    r"""["']?(?:: ?[^=\n]{1,60})? ?[:=] ?(?:&|vec!|\[\]string)?[\[({]"""
    r"""((?:"[^"\n]*+"|'[^'\n]*+'|[^\])}]){1,4000}+)"""
)
_BLOCK = regex(r": *(?:[|>][+-]?|(?=\s*\n *- ))\s*?\n(( +)\S.*(?:\n\2.*){0,200})")
# `<<EOF`, `<<~'EOF'` or PHP's `<<<EOF`, up to the line that ends it. A diff may lack that line.
_HEREDOC = regex(
    r"""(?<![\w<])(?:<<<?[~-]?|<<[~-]? (?=["']|[A-Z]+\r?\n))["'\\]?([A-Za-z_]\w*+)[^\n]{0,200}\n"""
    r"(?P<body>(?:(?![ \t]*+\1\b).*+\n?){1,200}+)"
)
_SOURCE_FILE = regex(r"(?<!\S)\S*\.(?:py|sh|rb|js|ts|rs|go|md)\b")
_NAME = regex(r"[A-Za-z][\w-]*")
_HERE_STRING = regex(r"""<<< +(?P<body>"[^"\n]+"|'[^'\n]+'|[^\s"']+)""")
# In free words: "the password is swordfish", which is told from "is required" by the form of its last word.
_SPOKEN_OF = regex(r"(?i)pass(?:word|phrase|wd|code)|pw")
_ORDINARY = regex(
    r"(?:[\w-]*(?:ed|ing|ly|[ai]ble|al|ive|ent|ect|ous|ary|less|ory)|(?:in)?valid|(?:un|re)?set|(?:in)?secure"
    r"|(?:un)?(?:known|safe)|empty|blank|wrong|right|weak|strong|long|short|good|fine|okay|gone|null|none|true"
    r"|false|kept|read|lost|shown|given|hidden|chosen|taken|written|stolen|forgotten|found|enough|random|unique"
    r"|private|public|plain\w*|secret|there|here|below|above|different|stale|bad|old|new|not|nil|too|held|left"
    r"|[bs]crypt|argon2\w*|pbkdf2|stdin|put|one|th(?:e|is|at|em)|and|for|from|via|when|then|first|again|instead|alone|twice"
    r"|[A-Z]+_[A-Z_]+)\b"
)
# With no verb between them, these make one noun with the word before, as in "password field".
_NOUN = regex(
    r"(?i)(?:\w+(?:[st]ion|ment|ity|ness)|hash|reset|change|check|manager|auth|(?:log|sign)-?(?:in|out|up)"
    r"|input|form|box|entry|rule|strength|recovery|storage|store|support|flow|grant|value|option|flag|page"
    r"|link|e?mail|token|key|pass\w*|access|fallback|helper|generator|dialog|screen|update|user\w*)(?:e?s)?\b"
)
_SPOKEN = r"""[`'"*]{0,2}(?P<word>[\w@$!%-]{3,80}+)[`'"*]{0,2}"""
_LAST_SPOKEN = _SPOKEN + (
    r"""(?=\)?[.,;]?["']*[ \t\r]*(?:\*/|-->|\n|\Z)|[,;.)]+ | \("""
    r"| (?:and|for|to|on|at|in|if|until|unless|by) )"
)
_SAID_TO_BE = regex(
    r"(?:\**:\**(?= `)|(?: (?:for|of|on)(?: [\w-]+){1,3}?| here)?"
    r" (?:is|was|should be|(?:defaults|(?:is |was )?set|changed) to)(?: now| still| always| just)?)"
    rf" {_LAST_SPOKEN}"
)
_USING = r"\b(?:with|using|use|enter|type|try)"
_GIVES = regex(
    rf"(?i)(?:{_USING}(?: the)?|\b(?:as|user\w*) (?!and |or )\S+(?: and| /)?|\bdefault|(?<= )\("
    r"|(?P<to>\b(?:set|change) the)(?: \w+)?) ?\Z"
)
_NEXT_WORD = regex(rf"(?P<to> to)?:? {_LAST_SPOKEN}")
_WORD_BEFORE = regex(rf"(?i){_USING} {_SPOKEN} (?:as|for) (?:the|your) (?:\w+ )?\Z")
# "login: admin / hunter2", which is told from "login: email / password" by either half.
_A_LOGIN = regex(r"(?:log\w{0,4}\W?[io]n|sign\W?in|cred\w*|account|[/:] ?pass\w*)\Z")
_PAIR = regex(
    r"\**(?P<sign>:| =| is| are| as| with| using|(?= ))\** \(?`?(?P<user>\w[\w.@+-]{0,80}+)`?"
    rf"(?P<bar> / |[/:]){_LAST_SPOKEN}"
)
_AN_ACCOUNT = regex(r"(?i)admin\w*|root|guest|demo|test\w*|postgres|.+@.+\.\w+")
_COMMENT = regex(r"(?<!\S)(?:#|//|/?\*|-- |<!--).*")
_WORD_WITH_A_DIGIT = regex(
    r"(?i)(?<![^\s(])(?!(?:sha|argon|pbkdf|base|oauth|utf|aes|rsa|rfc|ed|blake|chacha|win|u?int|python|ipv|[xv])\d)"
    r"(?=[\w!@$%]{6})[a-z@$!]++\d[a-z\d!@$%]*+(?=[.,;)]*(?!\S))"
)
_ELEMENT = regex(r">([^<>]{1,4000}+)</")
_ITEM = regex(r"""("[^"\n]++"|'[^'\n]++')(\s*:)?""")
_CALL = regex(r"[&*!]?[A-Za-z_][A-Za-z_.:?!]*[(\[<]")
_CODE = regex(
    r"[&*]?[A-Za-z_.:?]+[,;)]+:?|&?(?:str|[Ss]tring|bytes|int|bool|number|await|new)|(?:self|this)\..*"
)
_WORDS = regex(r"[A-Za-z_./:()<>&* -]+[,;]?|[\d,.]{1,5}")
_CONSTANT = regex(r"[A-Z]+(?:_[A-Z]+)+")
_VARIABLE = regex(r"[A-Z_]+")


def tells_about_a_value(name: str) -> bool:
    """Whether a name such as `KEY_PREFIX` ends in a word that no credential's name ends in."""
    return any(_ABOUT.fullmatch(word.lower()) for word in _WORD.findall(name)[-1:])


def has_credential_name(name: str, value: str) -> bool:
    """Whether the name says that this value is a credential."""
    value = value.strip().strip("\"'`")
    words = [word.lower() for word in _WORD.findall(name.rpartition("::")[2])]
    if not words or tells_about_a_value(name) or _NO_VALUE.fullmatch(value) or _PLACEHOLDER.match(value):
        return False
    if _RECOVERY_PHRASE.search(" ".join(words)):
        return len(value) > _LONGEST_INSTRUCTION
    is_number = bool(_NUMBER.fullmatch(value))
    if any(map(_PASSWORD.fullmatch, words)):
        is_measure = words[0] in ("min", "max") or not _PASSWORD.fullmatch(words[-1])
        return not (is_number and is_measure and len(value) < _SHORTEST_NUMERIC_KEY)
    for before, word in zip(["", *words], words, strict=False):
        is_key = _KEY.fullmatch(word) or (word == words[-1] and _ONLY_LAST.fullmatch(word))
        if not is_key or _OTHER_MEANING.fullmatch(before):
            continue
        if is_number:
            is_long = value.isdigit() and len(value) >= _SHORTEST_NUMERIC_KEY and word != "seed"
            return word in ("pin", "pass") or is_long
        is_any_list = word in ("keys", "tokens") and not _ACCESS.fullmatch(before)
        is_common_word = word == "login" or words in (["key"], ["auth"], ["pin"], ["seed"])
        is_vague = word != words[-1] or is_any_list or is_common_word
        return not is_vague or any(map(_LETTERS_AND_DIGITS.fullmatch, value.replace('"', " ").split()))
    return False


def named_values(text: str) -> Iterator[tuple[int, int]]:
    """Where the values of such names stand in the text."""
    yield from _heredocs(text) if "<<" in text else ()
    lower = text.encode(errors="replace").lower().decode()  # of ASCII alone, which keeps the offsets
    patterns = (pattern for start, pattern in _NAME_ENDS if start in lower)  # the others are not compiled
    for end in {found.end() for pattern in patterns for found in pattern.finditer(lower)}:
        start = _NAME_START.search(text, max(0, end - _LONGEST_NAME), end)
        name = start[0] if start else ""
        if _A_LOGIN.search(lower, max(0, end - _LONGEST_LOGIN), end):
            yield from _paired_value(text, end)
        if not has_credential_name(name, "any1value"):
            continue
        yield from _listed_values(name, text, end)
        if has_credential_name(name, "value"):
            yield from _values_around(name, text, end - len(name), end)
        if _SPOKEN_OF.fullmatch(name):
            yield from _spoken_values(name, text, end)
        if (found := _ELEMENT.match(text, end)) and has_credential_name(name, found[1]):
            yield found.span(1)
        if found := _GIVEN.match(text, end):
            group = "quoted" if found["quoted"] else "bare"
            value = found[group]
            is_cited = text[end] == "`"  # "`--token` takes" is prose, and no command
            is_given = _is_given(
                name.lstrip("-") if is_cited else name, found["sign"], value, found["last"] is not None
            )
            if is_given and has_credential_name(name, value):
                yield found.span(group)
                if value[0] in "\"'`":
                    continue
        if found := _FURTHER_ON.match(text, end):
            value = found["quoted"].strip("\"'`")
            is_name = _VARIABLE.fullmatch(value) or (value.isalpha() and has_credential_name(value, "value"))
            is_looked_up = is_name and text[found.start("quoted") - 1] in "(["
            is_set = _IN_A_CALL.search(text, max(0, end - _REACH), end - len(name)) and value[:1] != "-"
            is_list = text.startswith(",", end + 1) and not name.isupper() and not is_set
            if not is_looked_up and not is_list and has_credential_name(name, value):
                yield found.span("quoted")


def _heredocs(text: str) -> Iterator[tuple[int, int]]:
    """The lines that are given to a credential's name, or written to a file of such a name."""
    for found in (*_HEREDOC.finditer(text), *_HERE_STRING.finditer(text)):
        start, first, body = found.start(), found.start("body"), found["body"].rstrip()
        head = text[max(0, start - _REACH) : start].rpartition("\n")[2] + text[start:first]
        names = _NAME.findall(_SOURCE_FILE.sub("", head))
        if body and any(has_credential_name(name.removesuffix("-stdin"), body) for name in names):
            yield first, first + len(body)


def _spoken_values(name: str, text: str, end: int) -> Iterator[tuple[int, int]]:
    """What is said to be a password, and what looks like one in a comment that speaks of one."""
    first, start = max(0, end - _REACH), end - len(name)
    giver, following = _GIVES.search(text, first, start), _NEXT_WORD.match(text, end)
    is_given = giver and following and bool(giver["to"]) == bool(following["to"])
    is_half_a_noun = text.startswith(" ", end) and _NOUN.match(text, end + 1)
    preceding = None if is_half_a_noun else _WORD_BEFORE.search(text, first, start)
    beside = (following if is_given else None, preceding)
    unlike_nouns = (each for each in beside if each and not _is_a_noun(each["word"]))
    for found in (_SAID_TO_BE.match(text, end), *unlike_nouns):
        if found and not _ORDINARY.match(found["word"]) and has_credential_name(name, found["word"]):
            yield found.span("word")
    comment = _COMMENT.search(text, max(first, text.rfind("\n", first, end) + 1), end + _REACH)
    if comment and comment.start() < end:
        yield from (each.span() for each in _WORD_WITH_A_DIGIT.finditer(text, *comment.span()))


def _is_a_noun(word: str) -> bool:
    return bool(_NOUN.match(word) or _ABOUT.fullmatch(word))


def _paired_value(text: str, end: int) -> Iterator[tuple[int, int]]:
    """The second half of a user and a password that follow a word such as "login"."""
    if (found := _PAIR.match(text, end)) and has_credential_name("password", word := found["word"]):
        is_listed = found["sign"] == ":" and found["bar"] == " / " and word.islower()
        is_plain = is_listed and not _ORDINARY.match(word) and not _is_a_noun(word)
        if (
            is_plain
            or _WORD_WITH_A_DIGIT.match(word)
            or (found["sign"] and _AN_ACCOUNT.fullmatch(found["user"]))
        ):
            yield found.span("word")


def _values_around(name: str, text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Its default or result, and whatever else on its line looks like a password."""
    first = max(0, start - _REACH)
    for found in (*(each.match(text, end) for each in _APART), _DEFAULT_ABOVE.search(text, first, start)):
        if found and has_credential_name(name, found["quoted"]):
            yield found.span("quoted")
    line_start = max(first, text.rfind("\n", first, start))
    line_end = end + len(text[end : end + _REACH].partition("\n")[0])
    strings = _LIKE_A_PASSWORD.finditer(text, line_start, line_end)
    yield from (each.span() for each in strings if not each.start() <= start < each.end())


def _listed_values(name: str, text: str, start: int) -> Iterator[tuple[int, int]]:
    if found := _LIST.match(text, start):
        items = (item for item in _ITEM.finditer(text, *found.span(1)) if not item[2])
        yield from (item.span(1) for item in items if has_credential_name(name, item[1]))
    elif (found := _BLOCK.match(text, start)) and has_credential_name(name, found[1]):
        yield found.end(2), found.end(1)


def _is_given(name: str, sign: str, value: str, is_last: bool) -> bool:
    """`PASSWORD=swordfish` and `the password is hunter2` give a value; `the token is checked` does not."""
    if value[0] in "\"'":
        return bool(sign.strip()) or name.isupper() or is_last or not _WORDS.fullmatch(value[1:-1])
    if sign.isspace():
        is_header = name.lower() == "bearer" and not value[1:].islower()
        is_option = name.startswith("-") and not value.startswith(("-", "`"))
        return is_header or is_option or bool(_LETTERS_AND_DIGITS.fullmatch(value.strip("`")))
    if value[0] == "`":
        is_code = _CONSTANT.fullmatch(value[1:-1]) or _CODE.fullmatch(value[1:-1]) or _CALL.match(value[1:])
        return not is_code and (name.isupper() or not _WORDS.fullmatch(value[1:-1]))
    if sign == "=" and name.isupper():
        return True
    if _CALL.match(value) or value.rstrip(",;)").rpartition(".")[2] == name:
        return False
    if sign == "=":
        return True
    is_setting = sign.strip() in (":", "=") and is_last
    return not _CODE.fullmatch(value) and (is_setting or not _WORDS.fullmatch(value))
