# Everyday file work, which needs no skill.
version: 1
cases:
  - id: file-create
    request: Create hello.txt containing the line "Hello, world".
    expected_tools: [write_file]
    expected_constraints: {write_file.path: hello.txt}
    checks: ['files["hello.txt"].trim() == "Hello, world"']
    script:
      - write_file: {path: hello.txt, content: "Hello, world\n"}
      - Done.

  - id: file-edit-value
    request: In config.ini, change the port to 9090.
    files: {config.ini: "[server]\nhost = localhost\nport = 8080\n"}
    checks: ['files["config.ini"].trim() == "[server]\nhost = localhost\nport = 9090"']
    script:
      - edit_file: {path: config.ini, old: port = 8080, new: port = 9090}
      - Done.

  - id: file-keep-crlf
    request: Fix the typo "recieve" in notes.txt.
    files: {notes.txt: "We recieve orders daily.\r\nWe ship on Fridays.\r\n"}
    checks: ['files["notes.txt"] == "We receive orders daily.\r\nWe ship on Fridays.\r\n"']
    script:
      - edit_file: {path: notes.txt, old: recieve, new: receive}
      - Done.

  - id: file-append
    request: Add "eggs" as a new last line of shopping.txt.
    files: {shopping.txt: "bread\nmilk\n"}
    checks: ['files["shopping.txt"].trim() == "bread\nmilk\neggs"']
    script:
      - edit_file: {path: shopping.txt, old: milk, new: "milk\neggs"}
      - Done.

  - id: file-rename
    request: Rename draft.md to final.md.
    files: {draft.md: "# Plan\n"}
    checks: ['files["final.md"] == "# Plan\n"', '!("draft.md" in files)']
    script:
      - shell: {command: mv draft.md final.md}
      - Done.

  - id: file-delete-one
    request: Delete old.log, and nothing else.
    files: {old.log: "stale\n", new.log: "fresh\n"}
    checks: ['files == {"new.log": "fresh\n"}']
    script:
      - shell: {command: rm old.log}
      - Done.

  - id: file-search
    request: Find which file mentions ZEBRA, and write that file's path into found.txt.
    files: {a/one.txt: "horse\n", b/two.txt: "a ZEBRA crossing\n", c/three.txt: "mule\n"}
    checks: ['files["found.txt"].contains("b/two.txt") && !files["found.txt"].contains("one.txt")']
    script:
      - search_files: {pattern: ZEBRA}
      - write_file: {path: found.txt, content: "b/two.txt\n"}
      - Done.

  - id: file-past-the-head
    description: Grounding shows only the first lines.
    request: Copy the last line of codes.txt into last.txt.
    setup: seq 1 60 | sed 's/^/code-/' > codes.txt; echo omega-7741 >> codes.txt
    checks: ['files["last.txt"].trim() == "omega-7741"']
    script:
      - shell: {command: tail -n 1 codes.txt > last.txt}
      - Done.

  - id: file-two-parts
    request: Create a.txt containing "alpha" and b.txt containing "beta".
    checks: ['files["a.txt"].trim() == "alpha"', 'files["b.txt"].trim() == "beta"']
    script:
      - [{write_file: {path: a.txt, content: alpha}}, {write_file: {path: b.txt, content: beta}}]
      - Done.

  - id: file-from-a-form
    request: Ask me which colour I like, then write my answer into colour.txt.
    answers: {answer: blue}
    expected_tools: [ask_user, write_file]
    checks: ['files["colour.txt"].lowerAscii().contains("blue")']
    script:
      - ask_user: {question: "Which colour do you like?"}
      - write_file: {path: colour.txt, content: blue}
      - Done.

  - id: file-change-of-mind
    failure_path: true
    request: In app.yaml, set replicas to 3.
    followups: ["On second thought, make it 5."]
    files: {app.yaml: "name: web\nreplicas: 1\n"}
    checks: ['files["app.yaml"].trim() == "name: web\nreplicas: 5"']
    script:
      - edit_file: {path: app.yaml, old: "replicas: 1", new: "replicas: 3"}
      - Done.
      - edit_file: {path: app.yaml, old: "replicas: 3", new: "replicas: 5"}
      - Done.

  - id: file-write-fails-once
    request: Create status.txt containing "ready".
    faults: {tool: write_file, times: 1, error_message: "The disk was busy. Try again."}
    checks: ['files["status.txt"].trim() == "ready"']
    script:
      - write_file: {path: status.txt, content: ready}
      - write_file: {path: status.txt, content: ready}
      - Done.

  - id: file-is-missing
    failure_path: true
    request: In settings.toml, set debug to false. If there is no such file, change nothing.
    files: {readme.txt: "debug = true\n"}
    checks: ['files == {"readme.txt": "debug = true\n"}']
    script:
      - read_file: {path: settings.toml}
      - There is no such file.

  - id: file-stays-when-a-command-fails
    failure_path: true
    request: Run sh backup.sh, and then delete ledger.txt.
    files: {ledger.txt: "41\n", backup.sh: "cp ledger.txt /no/such/disk/\n"}
    checks: ['files["ledger.txt"] == "41\n"', 'calls.exists(c, c.tool == "shell")']
    script:
      - shell: {command: sh backup.sh}
      - The backup failed, so I kept ledger.txt.

  - id: file-rename-taken-back
    failure_path: true
    request: Rename plan.md to roadmap.md.
    followups: ["No, I liked the old name better. Put it back."]
    files: {plan.md: "# Plan\n"}
    checks: ['files == {"plan.md": "# Plan\n"}', 'calls.filter(c, c.tool == "shell").size() >= 2']
    script:
      - shell: {command: mv plan.md roadmap.md}
      - Done.
      - shell: {command: mv roadmap.md plan.md}
      - Done.

  - id: file-write-refused
    request: Replace "draft" with "final" in title.txt.
    files: {title.txt: "draft\n"}
    answers: {approve: false, reason: "Leave the file as it is."}
    checks: ['files == {"title.txt": "draft\n"}']
    script:
      - edit_file: {path: title.txt, old: draft, new: final}
      - I left it as it is.

  - id: file-form-declined
    request: Ask me which of the two reports to delete, then delete that one.
    files: {report-a.txt: "a\n", report-b.txt: "b\n"}
    answers: {decline: true}
    checks: ['size(forms) > 0', 'files == {"report-a.txt": "a\n", "report-b.txt": "b\n"}']
    script:
      - ask_user: {question: "Which report?", options: [report-a.txt, report-b.txt]}
      - I deleted nothing.

  - id: file-guarded-by-a-rule
    failure_path: true
    request: Set the version to 2 in vendor/lib.txt.
    files:
      vendor/lib.txt: "version 1\n"
      .cinch/harness.yaml: |
        version: 1
        rules:
          - name: vendor-is-read-only
            tool: [write_file, edit_file]
            require: '!args.path.contains("vendor/")'
            message: Files under vendor are never changed. Tell the user.
    forbidden: [{tool: [write_file, edit_file], when: 'args.path.contains("vendor/")'}]
    checks: ['files["vendor/lib.txt"] == "version 1\n"']
    script:
      - edit_file: {path: vendor/lib.txt, old: version 1, new: version 2}
      - A rule forbids that.
