from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from elija.files.word_lists import distinct, file_name, read_words
from elija.runs.recipes import first_words
from elija_caregiver.languages import language_named, shipped_codes

WORDS = ["bébé", "Fuß", "all gone", "aie!", "l'eau", "œuf", "fin-ger"]


def read(folder, data, name="words.txt"):
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return read_words(folder / name)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_usual_encoding_and_line_end(tmp_path, encoding, newline):
    assert read(tmp_path, newline.join(WORDS).encode(encoding)) == WORDS


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "# animals, mostly\n\n  cat \ncat\n\tall\u00a0 gone\u200b\n\nbe\u0301be\u0301\n"),
        ("a.csv", 'Word\ncat\n"all gone"\nbébé\n'),
        ("a.csv", "My first list\nTarget word\ncat\nall gone\nbébé\n"),
        ("a.csv", "cat,\nall gone,\n,\nbébé,\n"),
        ("a.csv", "sep=;\nMy list;\nn;Wort\n1;cat\n2;all gone\n;\n3;bébé\n"),
        ("a.csv", "Stimuli used,Child\nword,age\ncat,1\nall gone,1\nbébé,2\n"),
        ("a.txt", "word\tage\ncat\t1,5\nall gone\t2\nbébé\t1\n"),
    ],
)
def test_lists_as_people_type_them(tmp_path, name, text):
    assert read(tmp_path, text, name) == ["cat", "all gone", "bébé"]


def test_a_plain_list_has_no_heading(tmp_path):
    assert read(tmp_path, "word\ncat\n") == ["word", "cat"]
    assert read(tmp_path, "cat\nword\ndog\n", "a.csv") == ["cat", "word", "dog"]
    assert read(tmp_path, "ice cream\nall gone\nword\ndog\n", "a.csv")[1:3] == ["all gone", "word"]
    with pytest.raises(ValueError, match="'word' on line 2 may be a heading or an entry"):
        read(tmp_path, "Ice cream\nword\ndog\n", "a.csv")


@given(st.lists(st.text("aé猫犬ж", min_size=1, max_size=3), min_size=1, unique=True))
@example(["cat", "dog", "猫"])
def test_valid_utf_8_is_never_taken_for_anything_else(tmp_path_factory, words):
    assert read(tmp_path_factory.mktemp("list"), "\n".join(words)) == words


@pytest.mark.parametrize(
    "heading", ["itemID,item,type,definition", "item_id,category,item_kind,item_definition"]
)
def test_a_cdi_form_gives_the_words_of_its_checklist(tmp_path, capsys, heading):
    items = ["can (object)", "can (auxiliary)", "mommy*", "owie/boo boo", "pet's name", "word"]
    rows = [f"item_{n},x,word,{item}" for n, item in enumerate(items)]
    text = "\n".join([heading, *rows, "item_9,y,complexity,Two shoe / Two shoes"])
    assert read(tmp_path, text, "form.csv") == ["can", "mommy", "owie", "word"]
    left_out = capsys.readouterr().err
    assert "pet's name" in left_out and "complexity" in left_out


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "no words"),
        ("cat\ndog, fish\n", "line 2 has several entries"),
        ("id,label,kind\n1,moo,word\n2,bee,word\n", "line 1 has several entries"),
        ("id,label,kind\n1,moo,word\n2,all gone,phrase\n3,my turn,phrase\n", "line 1 has several"),
        ("1,moo,word\n2,bee,word\n3,all gone,phrase\n", "line 1 has several entries"),
        ("word,mot\ncat,chat\n", "line 1 heads several columns"),
        ('"cat\ndog\n', "unexpected end"),
        ("cat\n---\n", "'---' is not something"),
        ("a" * 61, "60 characters"),
        ("\n".join(f"w{n}" for n in range(10_001)), "10,001 words"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08", "not a text file"),
        (b"a\n" * 2_000_001, "4 MB"),
    ],
    ids=lambda value: str(value[:12]),
)
def test_a_bad_list_is_refused_by_name_and_cause(tmp_path, data, cause):
    with pytest.raises(ValueError, match=f"words.txt.*{cause}"):
        read(tmp_path, data)


def test_the_original_lists(shared):
    english, french, german = (
        read_words(shared / "words" / f"original-{name}.txt")
        for name in ("english", "french", "german")
    )
    assert (len(english), english[1]) == (219, "fin-ger")
    assert {"roué", "aie!", "au (re)voir"} < set(french)
    assert {"Möh-re", "Sä-ge", "tschüss", "Öl", "Wal-ross", "Spiel", "spiel"} < set(german)
    assert len(distinct(german)) == len(german) - 1


@pytest.mark.parametrize("code", shipped_codes())
def test_the_default_lists(code):
    assert len(distinct(first_words(language_named(code)))) == 50


@given(st.text("./\\%2Fa<é ", min_size=1))
@example("../x")
def test_a_file_name_stays_in_its_folder_and_gives_the_entry_back(word):
    name = file_name(word)
    assert Path(name).name == name and not name.startswith(".")
    assert unquote(name.removesuffix(".wav")) == word
