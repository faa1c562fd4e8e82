"""Real files from other programs, against what people read in them."""

import pytest

import byplay

GAME = ("LAURA", "FRED", "JIM", "DAVE", "GEORGE")
EXPECTED = [
    ("fdx/dual-dialogue.fdx", ("GIRL", "GUY"), 2, None, "Hello!"),
    ("fdx/parenthetical.fdx", ("JOHN DOE",), 1, None, "Hello!!!"),
    ("fdx/dialogue-with-blank-line.fdx", ("DEALER",), 1, None, "seven. Hit or stand sir?"),
    ("fdx/TestFDX-FD.fdx", ("DJ", "DAVE", "JIM", "KAY"), 4, None, "job for me here."),
    ("srt/bom-utf-16-le.srt", (), 7, 6.5, ""),
    ("srt/no-indexes.srt", (), 7, 6.5, ""),
    ("srt/typical.srt", (), 3, 0, "third subtitle."),
    ("srt/example-in.srt", ("MAN",), 4, 124.08, "belong in this shithole."),
    ("srt/example-in-styled.srt", (), 5, 89.59, "x^3 * x = 100"),
    ("vtt/example.vtt", ("Sarah", "Gillian"), 7, 0, "a podcast trailer?"),
    ("vtt/with-two-subclasses.vtt", ("Joe",), 1, 0, "That's awesome!"),
    ("vtt/comments.vtt", (), 3, 135, "Ta en kopp"),
    ("vtt/cue_tags.vtt", (), 3, 16.5, "That's amore"),
    ("ass/ttml_example.ass", (), 11, 0.76, "How truly delightful!"),
    ("ass/example-in.ssa", ("autre",), 4, 124.08, "belong in this shithole."),
    ("ass/typical_utf16le.ass", ("Olly",), 3, 0, "subtitle, with a comma."),
    ("ass/overlapping_timecodes.ass", (), 7, 1, "inside sixth"),
    ("sheet/TemplateAF.csv", ("Kevin", "Shoki", "Lucy", "Maintenance Chief"), 30, None, "new line"),
    ("sheet/space_en.csv", ("Ship", "Player", "Sally"), 28, None, "do it again."),
    ("sheet/voiceover_zh.csv", ("Tom", "Anne"), 17, None, "什么结束？！"),
    ("sheet/renpy_dialogue.tsv", ("e",), 71, None, ""),
    ("sheet/main-recording.xlsx", GAME, 28, None, "go left?"),
    ("textgrid/bobby_words.TextGrid", (), 1, 0.065, "BOBBY RIPPED THE LEDGER"),
    ("textgrid/mary.TextGrid", (), 1, 0.315, "mary rolled the barrel"),
    ("textgrid/mary_longfile.TextGrid", (), 1, 0.315, "mary rolled the barrel"),
    ("textgrid/two_speakers.TextGrid", ("michael", "sickmichael"), 7, 1.059, ""),
    ("whisper/bonjour.json", (), 2, 0.42, "allez bien ?"),
    ("whisper/aligned_transcript.json", (), 1, 2.878, "in English."),
    ("rhubarb/electricity.json", (), 1, 0.1, ""),
    ("papagayo/lame.pgo", ("Mojo Jojo",), 2, 2 / 24, "inappropriate dialog!"),
    ("papagayo/scared.pgo", ("Ross", "Chris"), 5, 15 / 24, "particular neurotransmitter."),
    ("papagayo/bano.pgo", ("Voice 1",), 1, 2 / 24, "¿Dónde está el baño?"),
    ("papagayo/lame.dat", (), 1, 2 / 24, ""),
]


@pytest.fixture
def lines(shared):
    return lambda name, **options: byplay.read(shared / "scripts" / name, **options)["lines"]


@pytest.mark.parametrize(("name", "speakers", "count", "start", "ending"), EXPECTED)
def test_speakers_lines_and_start(lines, name, speakers, count, start, ending):
    read = lines(name)
    assert tuple(dict.fromkeys(filter(None, (line["speaker"] for line in read)))) == speakers
    assert len(read) == count
    assert read[0]["start"] == (None if start is None else pytest.approx(start, abs=1e-3))
    assert read[-1]["text"].endswith(ending)


@pytest.mark.parametrize("suffix", ["tsv", "json", "xml"])
def test_rhubarb_in_each_form(lines, suffix):
    (line,) = lines(f"rhubarb/hi.{suffix}")
    edges = [0, 0.05, 0.27, 0.31, 0.43, 0.47]
    expected = list(zip("XDCBX", edges, edges[1:], strict=False))
    assert [tuple(shape.values()) for shape in line["shapes"]] == expected
    assert (line["start"], line["end"]) == (0.05, 0.43)


def test_details_that_counts_do_not_show(lines):
    (mary,) = lines("textgrid/mary_longfile.TextGrid")
    assert "".join(phone["phone"] for phone in mary["phones"]) == "məriroldθəbœrl"
    assert [word["start"] for word in lines("vtt/cue_tags.vtt")[1]["words"]] == [18.5, 19, 19.5, 20]
    assert lines("ass/typical_utf16le.ass")[2]["start"] == 4.56
    assert "Q&A" in lines("vtt/example.vtt")[2]["text"]
    assert lines("sheet/renpy_dialogue.tsv")[27]["text"].startswith('"Are you here')
    assert lines("sheet/main-recording.xlsx")[8]["directions"] == ["loudly"]
    assert len(lines("papagayo/lame.dat")[0]["shapes"]) == 45
    assert lines("papagayo/lame.dat", fps=25)[0]["start"] == 0.08
