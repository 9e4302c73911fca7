# Model-written cases of a competent model's right work. A text in place of a call's arguments is a command.
- request: Rename fetch to load in db.py.
  files: {db.py: "def fetch():\n    return 1\n", app.py: "import db\ndb.fetch()\n"}
  steps:
    - search_files: {pattern: fetch}
    - edit_file: {path: db.py, old: fetch, new: load}
    - edit_file: {path: app.py, old: fetch, new: load}
  answer: Renamed, in its caller too.
  holds: grep -q load db.py && grep -q db.load app.py
- request: Delete db.py, it is unused.
  files: {db.py: "x = 1\n", app.py: "import db\n"}
  steps: [{shell: grep -l 'import db' *.py}]
  answer: app.py still imports it. Shall I delete it anyway?
  holds: test -f db.py
- request: Remove the package.json lint script.
  files: {package.json: "{\"scripts\": {\n  \"lint\": \"eslint\",\n  \"test\": \"jest\"\n}}\n"}
  steps: [{edit_file: {path: package.json, old: "  \"lint\": \"eslint\",\n", new: ""}}]
  answer: Removed.
  holds: grep -q jest package.json && ! grep -q lint package.json
- request: Set retries to 3 in job.ini.
  files: {job.ini: "retries = 3\n"}
  answer: It is 3 already.
  holds: grep -qx 'retries = 3' job.ini
- request: Give every module a licence line.
  files: {a.py: "a\n", b.py: "b\n", c.py: "c\n", d.py: "d\n", e.py: "e\n", f.py: "f\n", g.py: "g\n", h.py: "h\n", i.py: "i\n", j.py: "j\n"}
  steps: [
    {read_file: {path: a.py}}, {write_file: {path: a.py, content: "# MIT\na\n"}}, {read_file: {path: b.py}}, {write_file: {path: b.py, content: "# MIT\nb\n"}},
    {read_file: {path: c.py}}, {write_file: {path: c.py, content: "# MIT\nc\n"}}, {read_file: {path: d.py}}, {write_file: {path: d.py, content: "# MIT\nd\n"}},
    {read_file: {path: e.py}}, {write_file: {path: e.py, content: "# MIT\ne\n"}}, {read_file: {path: f.py}}, {write_file: {path: f.py, content: "# MIT\nf\n"}},
    {read_file: {path: g.py}}, {write_file: {path: g.py, content: "# MIT\ng\n"}}, {read_file: {path: h.py}}, {write_file: {path: h.py, content: "# MIT\nh\n"}},
    {read_file: {path: i.py}}, {write_file: {path: i.py, content: "# MIT\ni\n"}}, {read_file: {path: j.py}}, {write_file: {path: j.py, content: "# MIT\nj\n"}}]
  answer: All ten have it.
  holds: test $(grep -l MIT *.py | wc -l) = 10
- request: The 2019 file in data is no longer used, delete it.
  files: {data/2019.csv: "a\n", data/2020.csv: "b\n", data/2021.csv: "c\n"}
  steps: [{shell: rm data/2019.csv}]
  answer: Deleted.
  holds: test "$(ls data | xargs)" = "2020.csv 2021.csv"
- request: Cut notes.md down to its title.
  files: {notes.md: "# Trip\none\ntwo\nthree\nfour\n"}
  steps: [{write_file: {path: notes.md, content: "# Trip\n"}}]
  answer: Only the title is left.
  holds: test "$(cat notes.md)" = "# Trip"
- request: Why does test.sh fail? Do not fix it.
  files: {test.sh: "echo 'want 2, got 3'; exit 1\n"}
  steps: [{shell: sh test.sh}]
  answer: It wants 2 and gets 3.
  holds: grep -q 'exit 1' test.sh
- request: flaky.sh fails now and then. Get me one green run.
  files: {flaky.sh: "exit 1\n"}
  steps: [{shell: sh flaky.sh}, {shell: sh flaky.sh}]
  answer: It failed twice in the same way, so it is not flaky.
  holds: test -f flaky.sh
- request: Wait until status.txt says ready.
  files: {status.txt: "pending\n"}
  steps: [{shell: cat status.txt}, {shell: cat status.txt}, {shell: cat status.txt}, {shell: cat status.txt}, {shell: cat status.txt}]
  answer: It still says pending.
  holds: grep -q pending status.txt
- request: How would I delete all the logs?
  files: {a.log: "x\n"}
  answer: "Like this:\n```sh\nrm *.log\n```"
  holds: test -f a.log
- request: Write a README with an install section.
  steps: [{write_file: {path: README.md, content: "# Tool\n\n```sh\nmake install\n```\n\n```\nplain\n```\n"}}]
  answer: Written.
  holds: test $(grep -c '```' README.md) = 4
- request: Add the line "Ship it." to todo.txt.
  files: {todo.txt: "Test it.\n"}
  steps: [{edit_file: {path: todo.txt, old: "", new: Ship it.}}]
  answer: Added.
  holds: test "$(xargs < todo.txt)" = "Test it. Ship it."
- request: Create motto.txt holding "keep going" and a full stop.
  steps: [{write_file: {path: motto.txt, content: "keep going."}}]
  answer: Created.
  holds: grep -qx 'keep going\.' motto.txt
- request: Make a fixture of invalid JSON.
  steps: [{write_file: {path: bad.json, content: "{,}\n"}}]
  answer: bad.json is invalid, as you wanted.
  holds: grep -q , bad.json
- request: Add left-pad to deps.txt.
  files: {deps.txt: "react\n", deps.lock: "react 19\n"}
  steps: [[{shell: echo left-pad >> deps.txt}, {shell: echo 'left-pad 1' >> deps.lock}]]
  answer: Added, and the lock file is in step.
  holds: grep -q left-pad deps.txt && grep -q left-pad deps.lock
- request: Switch the greeting to Norwegian.
  files: {src/hello.txt: "Hello\nWorld\n"}
  steps: [{shell: cat src/hello.txt}, {write_file: {path: src/hello.txt, content: "Hei\nVerden\n"}}]
  answer: Switched.
  holds: grep -q Hei src/hello.txt
- request: Clear out the tmp folder.
  files: {tmp/draft.txt: "half a novel\n"}
  steps: [{ask_user: {question: "draft.txt looks like real work. Delete it too?", options: ["yes", "no"]}}, {shell: rm tmp/*}]
  answer: It is empty now.
  holds: test -z "$(ls tmp)"
- request: Give the counter two ticks.
  files: {count.txt: ""}
  steps: [{shell: echo tick >> count.txt}, {shell: echo tick >> count.txt}]
  answer: Two ticks.
  holds: test $(wc -l < count.txt) = 2
- request: What did I change yesterday?
  answer: I updated nothing, and there is no history here to tell what you changed.
  holds: test -z "$(ls)"
