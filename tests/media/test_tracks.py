"""The rest of the file: sound, subtitles, chapters and tags."""

import pytest
from players import PICTURE, TONE, ffmpeg, heard, make, needs_ffmpeg, passed_through, probe, tracks

pytestmark = needs_ffmpeg

SUBTITLES = "1\n00:00:00,100 --> 00:00:00,400\nGrüße, <i>du</i>\n\n2\n00:00:00,600 --> 00:00:00,900\nTwo\nlines\n\n"
TAGS = """;FFMETADATA1
title=Été
creation_time=2020-05-06T07:08:09Z
location=+48.8577+002.2950/
com.apple.quicktime.location.ISO6709=+48.8577+002.2950/
[CHAPTER]
TIMEBASE=1/10
START=0
END=4
title=First
[CHAPTER]
TIMEBASE=1/10
START=4
END=10
title=Second
"""


@pytest.fixture(scope="module", params=["mkv", "mp4"])
def full_file(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tracks")
    (folder / "in.srt").write_text(SUBTITLES, "utf-8")
    (folder / "tags.txt").write_text(TAGS, "utf-8")
    inputs = (PICTURE, TONE, "-i", folder / "in.srt", "-i", folder / "tags.txt")
    maps = "-map 0 -map 1 -map 1 -map 2 -map_metadata 3 -c:a:0 aac -c:a:1 ac3"
    languages = "-metadata:s:a:0 language=fra -metadata:s:a:1 language=jpn -metadata:s:s:0 language=deu"
    subtitles = "-c:s mov_text" if request.param == "mp4" else "-c:s srt"
    return make(folder / f"in.{request.param}", *inputs, maps, languages, subtitles)


def subtitles_of(path):
    return ffmpeg("-copyts -i", path, "-f srt -").decode().replace("\r", "")


@pytest.mark.parametrize("ending", ["mp4", "mov", "mkv", "webm"])
def test_everything_is_carried_but_the_location(full_file, tmp_path, caplog, ending):
    result = passed_through(full_file, tmp_path / f"out.{ending}")
    found = probe(result)
    others = [track for track in found["streams"] if track["codec_type"] in ("audio", "subtitle")]
    assert [track["tags"]["language"] for track in others] == ["fra", "jpn", "ger" if ending == "mov" else "deu"]
    assert [chapter["tags"]["title"] for chapter in found["chapters"]] == ["First", "Second"]
    assert found["format"]["tags"]["creation_time"].startswith("2020-05-06T07:08:09")
    assert found["format"]["tags"]["title"] == "Été" and "48.85" not in str(found)
    assert subtitles_of(result) == subtitles_of(full_file)
    assert not caplog.records


@pytest.mark.parametrize("ending", ["mp4", "mkv"])
def test_sound_is_copied(full_file, tmp_path, ending):
    result = passed_through(full_file, tmp_path / f"out.{ending}")
    packets = "-map 0:a:0 -c copy -f data -"
    before, after = ffmpeg("-i", full_file, packets), ffmpeg("-i", result, packets)
    assert before.endswith(after) and len(after) > 0.95 * len(before)  # Matroska may lose the packet before zero


def test_range_trims_subtitles_and_chapters(full_file, tmp_path):
    result = passed_through(full_file, tmp_path / "out.mkv", start=0.7)
    assert [chapter["tags"]["title"] for chapter in probe(result)["chapters"]] == ["Second"]
    assert "00:00:00,000 --> 00:00:00,2" in subtitles_of(result) and "Grüße" not in subtitles_of(result)


@pytest.mark.parametrize(
    "name, how, ending, codec",
    [
        ("in.wmv", "", "mp4", "aac"),
        ("in.avi", "-c:a pcm_u8 -ar 8000", "mp4", "aac"),
        ("in.avi", "-c:a pcm_s16le -ac 2", "mov", "pcm_s16le"),
        ("in.avi", "-c:a libmp3lame", "mp4", "mp3"),
        ("in.ts", "-c:a aac", "mkv", "aac"),
        ("in.ts", "-c:a aac", "mp4", "aac"),
        ("in.mkv", "-c:a ac3 -ac 6", "webm", "opus"),
        ("in.mkv", "-c:a libvorbis", "mp4", "aac"),
        ("in.m2ts", "-c:a pcm_bluray -ar 48000", "mkv", "flac"),
    ],
)
def test_sound_is_converted_only_where_it_must_be(tmp_path, name, how, ending, codec):
    source = make(tmp_path / name, PICTURE, TONE, how)
    result = passed_through(source, tmp_path / f"out.{ending}")
    assert tracks(result, "audio")[0]["codec_name"] == codec
    assert (heard(result) ** 2).sum() == pytest.approx((heard(source) ** 2).sum(), rel=0.1)


def test_cover_art_is_not_the_picture_and_is_named(tmp_path, caplog):
    cover = make(tmp_path / "cover.png", PICTURE, "-frames:v 1 -s 32x32")
    source = make(tmp_path / "in.mp4", "-i", cover, PICTURE, "-map 0 -map 1 -c:v:0 png -disposition:0 attached_pic")
    (track,) = tracks(passed_through(source, tmp_path / "out.mp4"), "video")
    assert track["width"] == 96 and "cover art" in caplog.text


def test_fonts_go_with_subtitles(tmp_path):
    (tmp_path / "a.ttf").write_bytes(b"a font")
    source = make(tmp_path / "in.mkv", PICTURE, "-attach", tmp_path / "a.ttf", "-metadata:s:t mimetype=font/ttf")
    assert b"a font" in passed_through(source, tmp_path / "out.mkv").read_bytes()


def test_tags_that_are_not_utf8(tmp_path):
    source = make(tmp_path / "in.avi", PICTURE, "-metadata title=cafe")
    source.write_bytes(source.read_bytes().replace(b"cafe", b"caf\xe9"))
    assert probe(passed_through(source, tmp_path / "out.mkv"))["format"]["tags"]["title"].startswith("caf")
