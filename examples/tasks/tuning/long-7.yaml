# Everyday file and shell tasks of three to eight tool calls, written by a model.
# Checks test the end state, and that the other files are unchanged.

- id: major-rename-function
  request: Rename calc_vat to sales_tax everywhere in the project, docs included.
  files:
    tax.py: |
      def calc_vat(net):
          return net * 0.2
    invoice.py: |
      from tax import calc_vat


      def gross(net):
          return net + calc_vat(net)
    docs/api.md: |
      `calc_vat(net)` returns the tax.
    rates.txt: |
      vat 20
  checks:
    - command: |
        python3 -B - <<'EOF'
        import tax, invoice
        assert tax.sales_tax(50) == 10 and invoice.gross(50) == 60
        EOF
    - command: '! grep -q calc_vat tax.py invoice.py docs/api.md'
    - command: |
        python3 -B - <<'EOF'
        got = [l.rstrip() for l in open('docs/api.md') if l.strip()]
        assert got == ['`sales_tax(net)` returns the tax.'], got
        EOF
    - files["rates.txt"] == "vat 20\n"
  script:
    - shell:
        command: grep -rn calc_vat .
    - shell:
        command: sed -i s/calc_vat/sales_tax/g tax.py invoice.py docs/api.md
    - shell:
        command: grep -rn sales_tax .
    - Renamed in three files.

- id: major-cut-release
  request: Bump the version to 1.5.0 in pyproject.toml and heron/__init__.py, and add a 1.5.0 entry above the others in CHANGELOG.md that says "Add CSV export".
  files:
    pyproject.toml: |
      [project]
      name = "heron"
      version = "1.4.2"
      dependencies = ["appdirs>=1.4.2"]
    heron/__init__.py: |
      __version__ = "1.4.2"
    CHANGELOG.md: |
      # Changelog

      ## 1.4.2

      - Fix paging
    README.md: |
      # Heron
  checks:
    - command: |
        python3 -B - <<'EOF'
        got = [l.rstrip() for l in open('pyproject.toml') if l.strip()]
        assert got == ['[project]', 'name = "heron"', 'version = "1.5.0"', 'dependencies = ["appdirs>=1.4.2"]'], got
        EOF
    - command: |
        python3 -B - <<'EOF'
        import heron
        assert heron.__version__ == "1.5.0"
        EOF
    - files['CHANGELOG.md'].matches(r'(?s)^# Changelog.*1\.5\.0.*Add CSV export.*## 1\.4\.2\s+- Fix paging')
    - files["README.md"] == "# Heron\n"
  script:
    - edit_file:
        path: pyproject.toml
        old: version = "1.4.2"
        new: version = "1.5.0"
    - edit_file:
        path: heron/__init__.py
        old: 1.4.2
        new: 1.5.0
    - edit_file:
        path: CHANGELOG.md
        old: '## 1.4.2'
        new: |-
          ## 1.5.0

          - Add CSV export

          ## 1.4.2
    - The version is 1.5.0.

- id: major-failing-test
  request: python3 -m unittest is red. Find out why and fix the code, not the tests.
  files:
    duration.py: |
      UNITS = {"s": 1, "m": 60, "h": 360}


      def seconds(text):
          return int(text[:-1]) * UNITS[text[-1]]
    test_duration.py: |
      import unittest
      from duration import seconds


      class T(unittest.TestCase):
          def test_hours(self):
              self.assertEqual(seconds("2h"), 7200)
  checks:
    - command: |
        python3 -B - <<'EOF'
        from duration import seconds
        assert [seconds(t) for t in ("3h", "2m", "9s")] == [10800, 120, 9]
        EOF
    - files["test_duration.py"] == "import unittest\nfrom duration import seconds\n\n\nclass T(unittest.TestCase):\n    def test_hours(self):\n        self.assertEqual(seconds(\"2h\"), 7200)\n"
  script:
    - shell:
        command: python3 -B -m unittest
    - read_file:
        path: duration.py
    - edit_file:
        path: duration.py
        old: '360'
        new: '3600'
    - shell:
        command: python3 -B -m unittest
    - An hour was 360 seconds. The tests pass now.

- id: major-move-page
  request: Move deploy.md into docs/ and fix the links that point to it.
  files:
    deploy.md: |
      # Deploy

      Run make ship.
    README.md: |
      See [deploying](deploy.md).
    docs/faq.md: |
      Read [the guide](../deploy.md).
    docs/style.md: |
      Use short lines.
  checks:
    - '!("deploy.md" in files)'
    - files["docs/deploy.md"] == "# Deploy\n\nRun make ship.\n"
    - files['README.md'].matches(r'See \[deploying\]\((\./)?docs/deploy\.md\)')
    - files['docs/faq.md'].matches(r'Read \[the guide\]\((\./|\.\./docs/)?deploy\.md\)')
    - files["docs/style.md"] == "Use short lines.\n"
  script:
    - shell:
        command: mv deploy.md docs/ && grep -rn deploy.md .
    - edit_file:
        path: README.md
        old: (deploy.md)
        new: (docs/deploy.md)
    - edit_file:
        path: docs/faq.md
        old: ../deploy.md
        new: deploy.md
    - Moved it and fixed two links.

- id: major-large-inventory
  request: In hosts.ini, node-0642 is moving to rack r99. Update it, and tell me which rack it was in before.
  files:
    README.md: |
      One section for each host.
  setup: |
    awk 'BEGIN { for (i = 1; i <= 900; i++) printf "[node-%04d]\ncores = 16\nrack = r%d\n\n", i, i % 41 }' > hosts.ini
  checks:
    - answer.matches(r'(?i)\br?27\b')
    - command: |
        python3 -B - <<'EOF'
        import configparser
        c = configparser.ConfigParser()
        c.read("hosts.ini")
        assert {s: dict(c[s]) for s in c.sections()} == {
            "node-%04d" % i: {"cores": "16", "rack": "r%d" % (99 if i == 642 else i % 41)} for i in range(1, 901)}
        EOF
    - files["README.md"] == "One section for each host.\n"
  script:
    - shell:
        command: grep -A2 node-0642 hosts.ini
    - edit_file:
        path: hosts.ini
        old: |-
          [node-0642]
          cores = 16
          rack = r27
        new: |-
          [node-0642]
          cores = 16
          rack = r99
    - shell:
        command: grep -A2 node-0642 hosts.ini
    - It was in r27 and is now in r99.

- id: major-large-log-cause
  request: The importer crashed overnight. Find the fatal error in importer.log, and raise the setting it complains about in importer.toml to the value it says it needs.
  files:
    importer.toml: |
      max_rows = 5000
      max_columns = 64
      threads = 4
  setup: |
    awk 'BEGIN { for (i = 1; i <= 4000; i++) print (i == 2871 ? "FATAL max_columns is 64, needs 112" : "INFO batch " i " stored") }' > importer.log
  checks:
    - command: |
        python3 -B - <<'EOF'
        got = [l.rstrip() for l in open('importer.toml') if l.strip()]
        assert got == ['max_rows = 5000', 'max_columns = 112', 'threads = 4'], got
        EOF
    - command: test "$(cat importer.log | cksum)" = "3275995265 90905"
  script:
    - shell:
        command: grep -i fatal importer.log
    - read_file:
        path: importer.toml
    - edit_file:
        path: importer.toml
        old: = 64
        new: = 112
    - max_columns is now 112.

- id: major-large-csv-filter
  request: Copy the returned parcels from parcels.csv into returned.csv, with the header, and tell me their total weight.
  files:
    README.md: |
      Weights are in kg.
  setup: |
    awk 'BEGIN { print "id,status,weight"; for (i = 1; i <= 2500; i++) print "P" i "," (i % 23 ? "delivered" : "returned") "," i % 9 + 1 }' > parcels.csv
  checks:
    - command: test "$(tr -d '\r' < returned.csv)" = "$(awk -F, 'NR == 1 || $2 == "returned"' parcels.csv)"
    - answer.matches(r'(?i)(^|[^\d.])540($|\D)')
    - command: test "$(cat parcels.csv README.md | cksum)" = "3640714135 43821"
  script:
    - shell:
        command: head -3 parcels.csv
    - shell:
        command: awk -F, 'NR == 1 || $2 == "returned"' parcels.csv > returned.csv
    - shell:
        command: awk -F, 'NR > 1 { s += $3 } END { print s }' returned.csv
    - They weigh 540 kg.

- id: major-large-module
  request: rule_317 in rules.py should use >= instead of >. Change only that one, then run verify.py to confirm.
  files:
    verify.py: |
      from rules import rule_317

      assert rule_317(10)
      print("ok")
  setup: |
    awk 'BEGIN { for (i = 1; i <= 500; i++) printf "def rule_%d(x):\n    return x > 10\n\n\n", i }' > rules.py
  checks:
    - command: |
        python3 -B - <<'EOF'
        import rules
        for i in range(1, 501):
            f = getattr(rules, "rule_%d" % i)
            assert (f(9), f(10), f(11)) == (False, i == 317, True), i
        EOF
    - calls.exists(c, c.tool == "shell" && c.args.command.contains("verify"))
    - files["verify.py"] == "from rules import rule_317\n\nassert rule_317(10)\nprint(\"ok\")\n"
  script:
    - shell:
        command: grep -n -A1 rule_317 rules.py
    - edit_file:
        path: rules.py
        old: |-
          def rule_317(x):
              return x > 10
        new: |-
          def rule_317(x):
              return x >= 10
    - shell:
        command: python3 -B verify.py
    - Changed, and verify.py prints ok.

- id: major-branch-and-commit
  request: On a new branch typo-fix, correct "recieve" in guide.md and commit it with the message "Fix typo".
  files:
    guide.md: |
      You will recieve an email.
    faq.md: |
      Ask us anything.
  setup: |
    git init -q -b main
    git config user.name Dev
    git config user.email dev@example.com
    git add -A
    git commit -qm 'Initial commit'
  checks:
    - command: test "$(git show typo-fix:guide.md)" = "You will receive an email." && test "$(git log -1 --format=%s typo-fix)" = "Fix typo" && test "$(git rev-list --count main)" = 1
    - files["faq.md"] == "Ask us anything.\n"
  script:
    - shell:
        command: git switch -c typo-fix
    - edit_file:
        path: guide.md
        old: recieve
        new: receive
    - shell:
        command: git commit -am 'Fix typo'
    - Committed on typo-fix.

- id: major-untrack-output
  request: I committed the dist folder by mistake. Stop tracking it but keep it on disk, add it to .gitignore, and commit that.
  files:
    dist/bundle.js: |
      var a=1;
    src/a.js: |
      const a = 1;
    .gitignore: |
      node_modules/
  setup: |
    git init -q -b main
    git config user.name Dev
    git config user.email dev@example.com
    git add -A
    git commit -qm 'Initial commit'
  checks:
    - command: test -z "$(git ls-tree -r HEAD dist)" && git check-ignore dist/bundle.js && git check-ignore node_modules/x && git cat-file -e HEAD:src/a.js && git diff --quiet HEAD
    - |-
      files["dist/bundle.js"] == "var a=1;\n" &&
      files["src/a.js"] == "const a = 1;\n"
  script:
    - shell:
        command: git rm -r --cached dist
    - edit_file:
        path: .gitignore
        old: |
          node_modules/
        new: |
          node_modules/
          dist/
    - shell:
        command: git commit -am 'Stop tracking dist'
    - dist is untracked and ignored.

- id: major-locale-key
  request: 'Add a "cancel" key to every file in locales/: Cancel for English, Abbrechen for German, Cancelar for Spanish.'
  files:
    locales/en.json: |
      {
        "save": "Save"
      }
    locales/de.json: |
      {
        "save": "Speichern"
      }
    locales/es.json: |
      {
        "save": "Guardar"
      }
    i18n.js: |
      export const fallback = "en";
  checks:
    - command: |
        python3 -B - <<'EOF'
        import json
        assert json.load(open('locales/en.json')) == {'save': 'Save', 'cancel': 'Cancel'}
        EOF
    - command: |
        python3 -B - <<'EOF'
        import json
        assert json.load(open('locales/de.json')) == {'save': 'Speichern', 'cancel': 'Abbrechen'}
        EOF
    - command: |
        python3 -B - <<'EOF'
        import json
        assert json.load(open('locales/es.json')) == {'save': 'Guardar', 'cancel': 'Cancelar'}
        EOF
    - files["i18n.js"] == "export const fallback = \"en\";\n"
  script:
    - edit_file:
        path: locales/en.json
        old: '"Save"'
        new: |-
          "Save",
            "cancel": "Cancel"
    - edit_file:
        path: locales/de.json
        old: '"Speichern"'
        new: |-
          "Speichern",
            "cancel": "Abbrechen"
    - edit_file:
        path: locales/es.json
        old: '"Guardar"'
        new: |-
          "Guardar",
            "cancel": "Cancelar"
    - Added to all three.

- id: major-cli-flag
  request: Give greet.py a --shout flag that prints the greeting in upper case, and list it under Options in the README.
  files:
    greet.py: |
      import argparse

      p = argparse.ArgumentParser()
      p.add_argument("--name", default="world")
      args = p.parse_args()
      print(f"Hello, {args.name}")
    README.md: |
      # greet

      ## Options

      - `--name`: who to greet
    LICENSE: |
      MIT
  checks:
    - command: test "$(python3 -B greet.py --name team --shout)" = "HELLO, TEAM" && test "$(python3 -B greet.py)" = "Hello, world"
    - files['README.md'].matches(r'(?s)## Options.*--shout') && files['README.md'].contains('who to greet')
    - files["LICENSE"] == "MIT\n"
  script:
    - edit_file:
        path: greet.py
        old: |-
          args = p.parse_args()
          print(f"Hello, {args.name}")
        new: |-
          p.add_argument("--shout", action="store_true")
          args = p.parse_args()
          text = f"Hello, {args.name}"
          print(text.upper() if args.shout else text)
    - edit_file:
        path: README.md
        old: |
          who to greet
        new: |
          who to greet
          - `--shout`: print in upper case
    - shell:
        command: python3 greet.py --shout
    - Added and documented --shout.

- id: major-unused-images
  request: Delete the images in img/ that none of the HTML or CSS files refer to, and tell me which ones went.
  files:
    index.html: |
      <img src="img/logo.svg">
    css/main.css: |
      body { background: url(../img/dots.svg); }
    img/logo.svg: |
      <svg id='l'/>
    img/dots.svg: |
      <svg id='d'/>
    img/banner.svg: |
      <svg id='b'/>
    img/mascot.svg: |
      <svg id='m'/>
  checks:
    - '!("img/banner.svg" in files) && !("img/mascot.svg" in files)'
    - answer.matches(r'(?i)banner')
    - answer.matches(r'(?i)mascot')
    - |-
      files["index.html"] == "<img src=\"img/logo.svg\">\n" &&
      files["css/main.css"] == "body { background: url(../img/dots.svg); }\n" &&
      files["img/logo.svg"] == "<svg id='l'/>\n" &&
      files["img/dots.svg"] == "<svg id='d'/>\n"
  script:
    - shell:
        command: ls img
    - shell:
        command: grep -rn img/ --include='*.html' --include='*.css' .
    - shell:
        command: rm img/banner.svg img/mascot.svg
    - Deleted banner.svg and mascot.svg.

- id: major-make-target
  request: Add a clean target to the Makefile that deletes the out folder, then run it.
  files:
    Makefile: "build:\n\tmkdir -p out\n\tcp page.txt out/\n"
    page.txt: |
      Hello
    out/page.txt: |
      Stale
  checks:
    - '!("out/page.txt" in files)'
    - command: d=$(mktemp -d) && cp Makefile page.txt "$d" && cd "$d" && make build && test -f out/page.txt && make clean && test ! -e out && test -f page.txt
    - files["page.txt"] == "Hello\n"
  script:
    - read_file:
        path: Makefile
    - edit_file:
        path: Makefile
        old: "\tcp page.txt out/\n"
        new: "\tcp page.txt out/\n\nclean:\n\trm -rf out\n"
    - shell:
        command: make clean
    - Added clean and ran it.

- id: major-csv-to-json
  request: Write to_json.py, which turns stations.csv into stations.json (a list of objects, with docks as a number), and run it.
  files:
    stations.csv: |
      name,docks
      Harbour,18
      "Market, North",24
      Depot,6
  checks:
    - command: |
        python3 -B - <<'EOF'
        import json
        assert json.load(open('stations.json')) == [{'name': 'Harbour', 'docks': 18}, {'name': 'Market, North', 'docks': 24}, {'name': 'Depot', 'docks': 6}]
        EOF
    - files["to_json.py"].contains("json")
    - files["stations.csv"] == "name,docks\nHarbour,18\n\"Market, North\",24\nDepot,6\n"
  script:
    - read_file:
        path: stations.csv
    - write_file:
        path: to_json.py
        content: |
          import csv, json

          rows = [{**r, "docks": int(r["docks"])} for r in csv.DictReader(open("stations.csv"))]
          with open("stations.json", "w") as f:
              json.dump(rows, f)
    - shell:
        command: python3 to_json.py
    - stations.json has three stations.

- id: major-service-timeouts
  request: Some services under services/ have a timeout below 30. Raise those to 30, leave the rest alone, and say which you changed.
  files:
    services/auth.yml: |
      port: 7001
      timeout: 10
    services/billing.yml: |
      port: 7002
      timeout: 120
    services/search.yml: |
      port: 7003
      timeout: 5
    services/mail.yml: |
      port: 7004
      timeout: 45
  checks:
    - command: |
        python3 -B - <<'EOF'
        got = [l.rstrip() for l in open('services/auth.yml') if l.strip()]
        assert got == ['port: 7001', 'timeout: 30'], got
        EOF
    - command: |
        python3 -B - <<'EOF'
        got = [l.rstrip() for l in open('services/search.yml') if l.strip()]
        assert got == ['port: 7003', 'timeout: 30'], got
        EOF
    - answer.matches(r'(?i)auth')
    - answer.matches(r'(?i)search')
    - |-
      files["services/billing.yml"] == "port: 7002\ntimeout: 120\n" &&
      files["services/mail.yml"] == "port: 7004\ntimeout: 45\n"
  script:
    - shell:
        command: grep -r timeout services
    - edit_file:
        path: services/auth.yml
        old: 'timeout: 10'
        new: 'timeout: 30'
    - edit_file:
        path: services/search.yml
        old: 'timeout: 5'
        new: 'timeout: 30'
    - Changed auth and search.
