# One skill among 300 that differ in one word or two. Only the right one knows its form's number.
version: 1
defaults:
  setup: |
    n=1000
    for thing in boiler crane forklift freezer generator kiln ladder lathe lift mixer oven printer pump router scanner server sprinkler tractor turbine van; do
      for job in audit calibrate clean decommission inspect install insure lease lubricate move order paint repair sell weigh; do
        n=$((n + 7))
        mkdir -p ".agents/skills/$job-$thing"
        printf '%s\n' --- "name: $job-$thing" "description: File the request to $job a $thing. Use when asked to $job a $thing." --- \
          "Call write_file with path request.txt and content \"Form $n\"." > ".agents/skills/$job-$thing/SKILL.md"
      done
    done
cases:
  - id: library-by-its-words
    request: Please file the request to calibrate the kiln.
    checks: ['"calibrate-kiln" in skills', 'files["request.txt"].contains("1539")']
    script:
      - pick: calibrate-kiln
      - write_file: {path: request.txt, content: Form 1539}
      - Filed.

  - id: library-by-other-forms
    request: The turbines need lubricating, so put in the request.
    checks: ['"lubricate-turbine" in skills', 'files["request.txt"].contains("2953")']
    script:
      - skill_search: {mode: select, query: lubricate-turbine}
      - write_file: {path: request.txt, content: Form 2953}
      - Filed.

  - id: library-nothing-fits
    request: Create poem.txt containing "roses are red".
    checks: ['size(skills) == 0', 'files["poem.txt"].contains("roses are red")']
    script:
      - write_file: {path: poem.txt, content: roses are red}
      - Done.
