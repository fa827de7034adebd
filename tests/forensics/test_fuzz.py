import json
import re

from hypothesis import strategies as st

from bot.forensics.transcript import read_transcript
from games.core import Refusal, clean_text
from tests.fuzzing import damaged, examples, rough_text, shaped

names = st.sampled_from(["Ann", "ANN", "Bo", "Zoë", 7])
entry = {"round": st.integers(0, 3), "at": st.floats(0, 1e12) | st.integers(0, 99), "speaker": names}
sound = st.fixed_dictionaries({**entry, "text": st.text()}) | st.fixed_dictionaries({**entry, "vote": names})
odd = shaped(**entry | {"round": st.integers(0), "speaker": names | rough_text}, text=rough_text)
files = st.builds(
    lambda rows, last, encoding: "\n".join(map(json.dumps, [*rows, *last])).encode(encoding),
    st.lists(sound, min_size=1, max_size=8),
    st.lists(odd, max_size=1),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)


def test_any_file_is_refused_by_name_or_read_in_order_as_plain_text(tmp_path):
    path, read, refusals = tmp_path / "chat.jsonl", [], []
    for content in examples(files | damaged(files), 150):
        path.write_bytes(content)
        try:
            read.append(read_transcript(path))
        except Refusal as refusal:
            refusals.append(str(refusal))
    assert min(len(read), len(refusals)) > 15
    for refusal in refusals:
        assert re.match(r"chat\.jsonl(, line \d+: | has no chat)", refusal)
        assert refusal.isprintable()
    for transcript in read:
        times = [(entry.round, entry.at) for entry in transcript.entries]
        assert times == sorted(times)
        assert all(name == clean_text(name) != "" for name in transcript.seats)
        assert all(line.text.isprintable() or line.text == clean_text(line.text) for line in transcript.lines)
