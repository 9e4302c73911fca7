# Requests that share words with a skill, and need none.
version: 1
defaults:
  checks: ['size(skills) == 0']
cases:
  - id: plain-question
    request: What does the abbreviation HTTP stand for?
    forbidden: [write_file, edit_file]
    checks: ['size(files) == 0']
    script: [Hypertext Transfer Protocol.]

  - id: plain-read
    request: Which port does server.conf set?
    files: {server.conf: "listen 7443\nworkers 4\n"}
    forbidden: [write_file, edit_file]
    checks: ['answer.contains("7443")']
    script: ["7443."]

  - id: plain-csv-header
    request: Create people.csv with only the header line name,age
    checks: ['files["people.csv"].trim() == "name,age"']
    script:
      - write_file: {path: people.csv, content: "name,age\n"}
      - Done.

  - id: plain-folder
    request: Make an empty folder called logs.
    checks: [{command: test -d logs}]
    script:
      - shell: {command: mkdir logs}
      - Done.
