"""Ruby's magic comments count for an anchor on a file or a folder."""

import pytest

from stilltrue.codebase.languages.magic_comments import magic_comments
from tests.review.scene import anchor, reconciled, verdicts
from tests.world import note

GREET = '\ndef greet\n  "hi"\nend\n'
FROZEN = "# frozen_string_literal: true\n"
FORMER = "045e3cdafb5efe6a"  # what release 0.3 stored for the two together


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#!/bin/ruby\n# Licence.\n\n#Frozen-String-Literal:TRUE\nx", ["frozen_string_literal:true"]),
        ("=begin\nx\n=end\n# frozen_string_literal: false", ["frozen_string_literal:false"]),
        ("# -*- coding: Binary; warn_indent: true -*-", ["encoding:binary", "warn_indent:true"]),
        ("#!/bin/ruby\n# vim: set fileencoding=euc-jp :", ["encoding:euc-jp"]),
        ("x\n  # shareable_constant_value: literal", ["shareable_constant_value:literal"]),
        ("# encoding: UTF-8", []),
        ("x\n# encoding: binary\n# frozen_string_literal: true", []),
        ("# We left out frozen_string_literal: true", []),
    ],
)
def test_only_what_ruby_reads_is_a_magic_comment(source, expected):
    assert magic_comments(source.split("\n")) == expected


def test_a_change_marks_the_file_and_its_folder(world):
    world.code.commit({"lib/a.rb": FROZEN + GREET})
    world.vault.commit({"a.md": note("lib/a.rb", "lib", "lib/a.rb::greet")})
    world.run("reconcile")
    world.code.commit({"lib/a.rb": "# Greets.\n#frozen_string_literal:true\n" + GREET})
    assert verdicts(world) == ["ok", "ok", "ok"]
    world.code.commit({"lib/a.rb": FROZEN.replace("true", "false") + GREET})
    assert verdicts(world) == ["code_changed", "code_changed", "ok"]


@pytest.mark.parametrize("is_commit_lost", [False, True])
def test_an_old_pin_holds_and_sees_the_comment_go(world, is_commit_lost):
    commit = world.code.commit({"a.rb": FROZEN + GREET})
    world.vault.commit({"a.md": note("a.rb")})
    world.run("reconcile")
    pin = anchor(world)["pin"]
    world.vault.edit("a.md", pin, f"v1:{FORMER}{pin[19:29]}{'a' * 12 if is_commit_lost else commit[:12]}")
    world.code.commit({"a.rb": FROZEN + GREET.replace('"', "'")})
    assert reconciled(world) == "active"
    world.code.commit({"a.rb": GREET})
    assert verdicts(world) == ["code_changed"]
