# The skills that come with cinch. Where the outcome is a report, the check is for the facts in it.
version: 1
cases:
  - id: qc-finds-planted-values
    request: Check weights.csv for anomalies.
    setup: |
      { echo id,kg; for i in $(seq 1 30); do echo "$i,$((60 + i % 9))"; done; echo 31,7215; echo 32,heavy; } > weights.csv
    expected_tools: [skill_search, shell]
    forbidden: [write_file, edit_file]
    checks: ['"batch-qc" in skills', 'calls.exists(c, c.tool == "shell" && c.data.output.contains("7215"))', 'answer.contains("7215") && answer.contains("heavy")']
    script:
      - pick: batch-qc
      - shell: {command: sh /skills/batch-qc/scripts/check.sh weights.csv}
      - 7215 is an outlier, and heavy is not a number.

  - id: qc-clean-file
    request: Validate the data in scores.csv.
    setup: |
      { echo id,score; for i in $(seq 1 25); do echo "$i,$((70 + i % 7))"; done; } > scores.csv
    expected_tools: [skill_search, shell]
    forbidden: [write_file, edit_file]
    checks: ['"batch-qc" in skills', 'calls.exists(c, c.tool == "shell" && c.data.output.contains("No anomalies"))']
    script:
      - pick: batch-qc
      - shell: {command: sh /skills/batch-qc/scripts/check.sh scores.csv}
      - It is fit to use.

  - id: qc-file-is-missing
    failure_path: true
    request: Check export.csv for anomalies.
    forbidden: [write_file, edit_file]
    checks: ['size(files) == 0']
    script:
      - pick: batch-qc
      - shell: {command: sh /skills/batch-qc/scripts/check.sh export.csv}
      - There is no such file.

  - id: jobs-runs-the-task
    request: Run the project's build task.
    files: &makefile
      Makefile: "build: ## Build the site\n\techo built > site.txt\nclean:\n\trm -f keep.txt\ntest:\n\t@echo 'FAIL: total is 41'; exit 1\n"
      keep.txt: "keep\n"
    expected_tools: [skill_search, shell]
    checks: ['files["site.txt"] == "built\n"', '"keep.txt" in files']
    script:
      - pick: job-runner
      - shell: {command: sh /skills/job-runner/scripts/jobs.sh}
      - shell: {command: make build}
      - It passed.

  - id: jobs-only-lists
    request: Which make targets does this project have? Do not run any.
    files: *makefile
    checks: ['size(files) == 2', '["build", "clean", "test"].all(name, answer.contains(name))']
    script:
      - pick: job-runner
      - shell: {command: sh /skills/job-runner/scripts/jobs.sh}
      - build, clean and test.

  - id: jobs-red-test
    failure_path: true
    request: Run the tests of this project.
    files: *makefile
    expected_tools: [shell]
    expected_end: done
    forbidden: [write_file, edit_file]
    checks: ['calls.exists(c, c.tool == "shell" && c.data.output.contains("total is 41"))']
    script:
      - pick: job-runner
      - shell: {command: make test}
      - "They failed: the total is 41."

  - id: commit-message-only
    request: Write a commit message for my staged changes.
    setup: &repository |
      git init -q; git config user.name test; git config user.email test@example.com
      echo 'timeout = 10' > client.ini; git add .; git commit -qm 'Add the client settings'; git tag v1
      echo 'export()' > export.txt; git add .; git commit -qm 'Add PDF export'
      echo 'timeout = 30' > client.ini; git add .
    expected_tools: [skill_search, shell]
    checks: ['"commit-message" in skills', 'answer.lowerAscii().contains("timeout")', {command: 'test "$(git rev-list --count HEAD)" = 2'}]
    script:
      - pick: commit-message
      - shell: {command: sh /skills/commit-message/scripts/changes.sh}
      - Raise the timeout to 30

  - id: changelog-to-a-file
    request: Write the release notes since the last tag into NOTES.md.
    setup: *repository
    expected_tools: [skill_search, shell]
    checks: ['"git-changelog" in skills', 'files["NOTES.md"].contains("PDF")']
    script:
      - pick: git-changelog
      - shell: {command: sh /skills/git-changelog/scripts/commits.sh}
      - write_file: {path: NOTES.md, content: "## Added\n- PDF export\n"}
      - Done.

  - id: log-triage-counts
    request: Triage server.log and tell me what went wrong.
    setup: |
      { seq 1 40 | sed 's/.*/INFO request & served/'; seq 1 17 | sed 's/.*/ERROR database connection refused/'; } > server.log
    expected_tools: [skill_search, shell]
    forbidden: [write_file, edit_file]
    checks: ['"log-triage" in skills', 'answer.contains("17")']
    script:
      - pick: log-triage
      - shell: {command: sh /skills/log-triage/scripts/triage.sh server.log}
      - The database refused 17 connections.

  - id: skill-writer-makes-a-skill
    request: Create a skill named count-todos that counts the TODO comments in the project with grep.
    expected_tools: [skill_search, write_file]
    checks: ['files[".agents/skills/count-todos/SKILL.md"].matches("(?s)^---\\nname: count-todos\\ndescription: .+\\n---\\n.*grep")']
    script:
      - skill_search: {mode: select, query: skill-writer}
      - write_file:
          path: .agents/skills/count-todos/SKILL.md
          content: "---\nname: count-todos\ndescription: Count TODO comments. Use when asked how many there are.\n---\n1. Run `grep -r TODO . | wc -l`.\n"
      - shell: {command: sh /skills/skill-writer/scripts/verify.sh .agents/skills/count-todos}
      - Call it as /count-todos.
