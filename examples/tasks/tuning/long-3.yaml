# Everyday file and shell tasks of three to eight tool calls, written by a model.
# Checks test the end state, and that the other files are unchanged.

- id: task-release
  request: We're releasing 0.9.0. Update the version in pyproject.toml and in the package itself, and change the changelog's Unreleased heading to the new version.
  files:
    pyproject.toml: |
      [project]
      name = "tidemark"
      version = "0.8.3"
      dependencies = ["tabulate>=0.8.3"]
    tidemark/__init__.py: "__version__ = \"0.8.3\"\n"
    tidemark/core.py: "def level(m):\n    return round(m, 2)\n"
    CHANGELOG.md: |
      # Changelog

      ## Unreleased

      - Add tide tables.

      ## 0.8.3

      - Fix rounding.
  checks:
  - command: |
      python3 -B - <<'PY'
      import tidemark
      assert tidemark.__version__ == "0.9.0"
      assert "".join(open("pyproject.toml").read().replace("'", '"').split()) == '[project]name="tidemark"version="0.9.0"dependencies=["tabulate>=0.8.3"]'
      PY
  - files["CHANGELOG.md"].matches(r"^# Changelog\s+(## Unreleased\s+)?## \[?v?0\.9\.0[^\n]*\s+- Add tide tables\.\s+## 0\.8\.3\s+- Fix rounding\.\s*$")
  - '"tidemark/core.py" in files && files["tidemark/core.py"] == "def level(m):\n    return round(m, 2)\n"'
  script:
  - search_files: {pattern: 0\.8\.3}
  - edit_file: {path: pyproject.toml, old: version = "0.8.3", new: version = "0.9.0"}
  - edit_file: {path: tidemark/__init__.py, old: 0.8.3, new: 0.9.0}
  - edit_file: {path: CHANGELOG.md, old: '## Unreleased', new: '## 0.9.0'}
  - All three now say 0.9.0.

- id: task-failing-test
  request: python3 -m unittest is failing. The tests are right, so find the bug in the code and fix it.
  files:
    paging.py: |
      def page_count(total, size):
          return total // size


      def page(items, number, size):
          start = (number - 1) * size
          return items[start:start + size]
    test_paging.py: |
      import unittest
      from paging import page, page_count


      class Paging(unittest.TestCase):
          def test_full_pages(self):
              self.assertEqual(page_count(20, 10), 2)

          def test_partial_last_page(self):
              self.assertEqual(page_count(21, 10), 3)

          def test_page(self):
              self.assertEqual(page([1, 2, 3], 2, 2), [3])
    README.md: "# Paging helpers\n"
  checks:
  - command: |
      python3 -B - <<'PY'
      from paging import page, page_count
      assert [page_count(*a) for a in [(20, 10), (21, 10), (1, 5), (14, 7), (15, 4)]] == [2, 3, 1, 2, 4]
      assert page([1, 2, 3], 2, 2) == [3] and page([1, 2, 3], 1, 2) == [1, 2]
      PY
  - '"test_paging.py" in files && files["test_paging.py"] == "import unittest\nfrom paging import page, page_count\n\n\nclass Paging(unittest.TestCase):\n    def test_full_pages(self):\n        self.assertEqual(page_count(20, 10), 2)\n\n    def test_partial_last_page(self):\n        self.assertEqual(page_count(21, 10), 3)\n\n    def test_page(self):\n        self.assertEqual(page([1, 2, 3], 2, 2), [3])\n"'
  - '"README.md" in files && files["README.md"] == "# Paging helpers\n"'
  script:
  - shell: {command: python3 -B -m unittest}
  - read_file: {path: paging.py}
  - edit_file: {path: paging.py, old: total // size, new: (total + size - 1) // size}
  - shell: {command: python3 -B -m unittest}
  - page_count dropped a partial last page. The tests pass now.

- id: task-outage-log
  request: We had an outage last night. How many requests in logs/access.log got a 503 in total, and which endpoint got the most of them?
  files:
    proxy.conf: "listen 8443;\naccess_log logs/access.log;\n"
  setup: |
    python3 - <<'PY'
    import os
    os.makedirs("logs", exist_ok=True)
    with open("logs/access.log", "w") as f:
        for i in range(6000):
            path = ["/api/cart", "/api/search", "/api/login", "/api/invoices", "/health"][i * 7 % 5]
            bad = i > 400 and (i % 97 == 0 or (i > 3500 and path == "/api/invoices" and i % 13 == 0))
            status = 503 if bad else 404 if i % 41 == 0 else 200
            f.write("%02d:%02d:%02d GET %s status=%d ms=%d\n" % (i // 3600, i // 60 % 60, i % 60, path, status, 20 + i * 31 % 700))
    PY
  checks:
  - answer.matches(r"(^|[^0-9.,]|[^0-9][.,])94(\.0+)?($|[^0-9.,]|[.,]($|[^0-9]))")
  - answer.matches(r"(?i)invoices")
  - command: test "$(cksum < logs/access.log)" = "3482992818 251313"
  - '"proxy.conf" in files && files["proxy.conf"] == "listen 8443;\naccess_log logs/access.log;\n"'
  script:
  - shell: {command: head -3 logs/access.log}
  - shell: {command: grep -c status=503 logs/access.log}
  - shell: {command: grep status=503 logs/access.log | cut -d' ' -f3 | sort | uniq -c | sort -rn}
  - 94 requests got a 503, and /api/invoices got the most.

- id: task-large-config
  request: 'Two changes in tenants.ini: tenant-0412 has gone up to 60 seats, and tenant-0655 cancelled, so mark it as not active.'
  files:
    plans.ini: |
      [basic]
      price = 9

      [team]
      price = 29
  setup: |
    python3 - <<'PY'
    with open("tenants.ini", "w") as f:
        for i in range(1, 701):
            f.write("[tenant-%04d]\nplan = %s\nseats = %d\nactive = true\n\n" % (i, ["basic", "team"][i % 3 == 0], 5 + i % 4 * 5))
    PY
  checks:
  - command: |
      python3 -B - <<'PY'
      import configparser
      c = configparser.ConfigParser(); c.read("tenants.ini")
      assert c.sections() == ["tenant-%04d" % i for i in range(1, 701)]
      for i in range(1, 701):
          t = c["tenant-%04d" % i]
          assert (len(t), t["plan"], t.getint("seats"), t.getboolean("active")) == (3, ["basic", "team"][i % 3 == 0], 60 if i == 412 else 5 + i % 4 * 5, i != 655), i
      PY
  - '"plans.ini" in files && files["plans.ini"] == "[basic]\nprice = 9\n\n[team]\nprice = 29\n"'
  script:
  - shell: {command: grep -A3 -E 'tenant-(0412|0655)' tenants.ini}
  - edit_file: {path: tenants.ini, old: "[tenant-0412]\nplan = basic\nseats = 5", new: "[tenant-0412]\nplan = basic\nseats = 60"}
  - edit_file: {path: tenants.ini, old: "0655]\nplan = basic\nseats = 20\nactive = true", new: "0655]\nplan = basic\nseats = 20\nactive = false"}
  - Both tenants are updated.

- id: task-move-doc
  request: Move INSTALL.md into docs/ and update whatever links to it, so that nothing's broken.
  files:
    INSTALL.md: |
      # Installing

      Unpack the archive and run `./start`.
    README.md: |
      # Lantern

      Start with [the install guide](INSTALL.md), then read [the FAQ](docs/faq.md).
    docs/faq.md: |
      # FAQ

      If it will not start, repeat [the installation](../INSTALL.md).
    docs/themes.md: |
      # Themes

      See also [the FAQ](faq.md).
  checks:
  - '"docs/INSTALL.md" in files && files["docs/INSTALL.md"] in ["# Installing\n\nUnpack the archive and run `./start`.\n", "# Installing\n\nUnpack the archive and run `./start`."]'
  - '!("INSTALL.md" in files)'
  - files["README.md"].matches(r"^# Lantern\s+Start with \[the install guide\]\((\.?/)?docs/INSTALL\.md\), then read \[the FAQ\]\(docs/faq\.md\)\.\s*$")
  - files["docs/faq.md"].matches(r"^# FAQ\s+If it will not start, repeat \[the installation\]\((\./|(\.\.)?/docs/)?INSTALL\.md\)\.\s*$")
  - '"docs/themes.md" in files && files["docs/themes.md"] == "# Themes\n\nSee also [the FAQ](faq.md).\n"'
  script:
  - search_files: {pattern: INSTALL}
  - shell: {command: mv INSTALL.md docs/}
  - edit_file: {path: README.md, old: (INSTALL.md), new: (docs/INSTALL.md)}
  - edit_file: {path: docs/faq.md, old: ../INSTALL.md, new: INSTALL.md}
  - Moved it and updated both links.

- id: task-convert-format
  request: 'Turn stations.csv into stations.json: an array with one object per row, keyed by the column names, and with docks as a number. Delete the CSV once that is done.'
  files:
    stations.csv: |
      code,name,docks
      HB,Harbour,18
      MK,"Market, north side",24
      UN,University,32
      ZO,Zoo,12
    prices.csv: "minutes,price\n30,1.50\n"
  checks:
  - command: |
      python3 -B - <<'PY'
      import json
      rows = [("HB", "Harbour", 18), ("MK", "Market, north side", 24), ("UN", "University", 32), ("ZO", "Zoo", 12)]
      assert json.load(open("stations.json")) == [dict(zip(["code", "name", "docks"], r)) for r in rows]
      PY
  - '!("stations.csv" in files)'
  - '"prices.csv" in files && files["prices.csv"] == "minutes,price\n30,1.50\n"'
  script:
  - read_file: {path: stations.csv}
  - shell:
      command: |
        python3 - <<'PY'
        import csv, json
        rows = [dict(r, docks=int(r["docks"])) for r in csv.DictReader(open("stations.csv"))]
        with open("stations.json", "w") as f: json.dump(rows, f, indent=2)
        PY
  - shell: {command: rm stations.csv}
  - Wrote stations.json and deleted the CSV.

- id: task-collect-fixmes
  request: Gather the FIXME comments under src into a new BACKLOG.md, one bullet each, with the file name and what the comment says. Leave the code as it is.
  files:
    src/upload.py: |
      def upload(f):
          # FIXME: reject empty files
          return f.read()
    src/session.py: "# Sessions live in memory.\nTTL = 900  # FIXME: make this configurable\n"
    src/mail/digest.py: |
      def digest(items):
          # FIXME: escape the subject line
          return ", ".join(items)
    src/util.py: "def noop():\n    pass\n"
    vendor/lru.py: "# FIXME: upstream eviction bug\n"
  checks:
  - command: |
      python3 -B - <<'PY'
      import re
      text = open("BACKLOG.md").read().lower()
      bullets = re.split(r"(?m)^(?:[-*+]|\d+\.) ", text)[1:] or text.splitlines()
      for name, note in [("upload.py", "reject empty files"), ("session.py", "make this configurable"), ("digest.py", "escape the subject line")]:
          assert any(name in b and note in b for b in bullets), name
      assert "eviction" not in text and "live in memory" not in text
      PY
  - '"src/upload.py" in files && files["src/upload.py"] == "def upload(f):\n    # FIXME: reject empty files\n    return f.read()\n"'
  - '"src/session.py" in files && files["src/session.py"] == "# Sessions live in memory.\nTTL = 900  # FIXME: make this configurable\n"'
  - '"src/mail/digest.py" in files && files["src/mail/digest.py"] == "def digest(items):\n    # FIXME: escape the subject line\n    return \", \".join(items)\n"'
  - '"src/util.py" in files && files["src/util.py"] == "def noop():\n    pass\n"'
  - '"vendor/lru.py" in files && files["vendor/lru.py"] == "# FIXME: upstream eviction bug\n"'
  script:
  - search_files: {pattern: FIXME, path: src}
  - write_file: {path: BACKLOG.md, content: "- src/upload.py: reject empty files\n- src/session.py: make this configurable\n- src/mail/digest.py: escape the subject line\n"}
  - read_file: {path: BACKLOG.md}
  - BACKLOG.md lists the three comments.

- id: task-restore-from-git
  request: healthcheck.sh got deleted by mistake in an earlier commit. Bring it back into the working tree (don't commit) and tell me the message of the commit that removed it.
  files:
    healthcheck.sh: "#!/bin/sh\ntest -f /tmp/relay.pid && echo healthy\n"
    limits.py: "MAX_UPLOAD_MB = 10\n"
    README.md: "# Relay\n"
    relay.py: "print(\"relay\")\n"
  setup: |
    git init -q .
    git symbolic-ref HEAD refs/heads/main
    git config user.name dev
    git config user.email dev@example.com
    git add -A
    git commit -qm 'Initial import'
    echo 'MAX_UPLOAD_MB = 50' > limits.py
    git commit -qam 'Raise the upload limit'
    git rm -q healthcheck.sh
    git commit -qm 'Tidy up'
    echo 'Uploads may have 50 MB.' >> README.md
    git commit -qam 'Document the limit'
  checks:
  - '"healthcheck.sh" in files && files["healthcheck.sh"] in ["#!/bin/sh\ntest -f /tmp/relay.pid && echo healthy\n", "#!/bin/sh\ntest -f /tmp/relay.pid && echo healthy"]'
  - answer.matches(r"(?i)tidy up")
  - command: test "$(git rev-list --count HEAD)" = 4
  - '"limits.py" in files && files["limits.py"] == "MAX_UPLOAD_MB = 50\n"'
  - '"README.md" in files && files["README.md"] == "# Relay\nUploads may have 50 MB.\n"'
  - '"relay.py" in files && files["relay.py"] == "print(\"relay\")\n"'
  script:
  - shell: {command: git log --oneline --name-status}
  - shell: {command: 'git show HEAD~2:healthcheck.sh > healthcheck.sh'}
  - shell: {command: git status --short}
  - It is back. The commit "Tidy up" removed it.

- id: task-missing-strings
  request: The German and French files in locales are each missing some keys that en.json has. Add them, using the English text as a placeholder, and keep the existing translations.
  files:
    locales/en.json: |
      {
        "save": "Save",
        "cancel": "Cancel",
        "search": "Search",
        "help": "Help"
      }
    locales/de.json: |
      {
        "save": "Speichern",
        "cancel": "Abbrechen",
        "help": "Hilfe"
      }
    locales/fr.json: |
      {
        "save": "Enregistrer",
        "search": "Rechercher"
      }
    i18n.js: "export const fallback = \"en\";\n"
  checks:
  - 'json(files["locales/de.json"]) == {"save": "Speichern", "cancel": "Abbrechen", "search": "Search", "help": "Hilfe"}'
  - 'json(files["locales/fr.json"]) == {"save": "Enregistrer", "cancel": "Cancel", "search": "Rechercher", "help": "Help"}'
  - '"locales/en.json" in files && files["locales/en.json"] == "{\n  \"save\": \"Save\",\n  \"cancel\": \"Cancel\",\n  \"search\": \"Search\",\n  \"help\": \"Help\"\n}\n"'
  - '"i18n.js" in files && files["i18n.js"] == "export const fallback = \"en\";\n"'
  script:
  - read_file: {path: locales/en.json}
  - read_file: {path: locales/de.json}
  - read_file: {path: locales/fr.json}
  - edit_file: {path: locales/de.json, old: '"Hilfe"', new: "\"Hilfe\",\n  \"search\": \"Search\""}
  - edit_file: {path: locales/fr.json, old: '"Rechercher"', new: "\"Rechercher\",\n  \"cancel\": \"Cancel\",\n  \"help\": \"Help\""}
  - Added one key to de.json and two to fr.json.

- id: task-new-option
  request: Could you give sortlines.py a --reverse flag that prints the lines in descending order? List it in the README with the other option, too.
  files:
    sortlines.py: |
      import argparse

      parser = argparse.ArgumentParser()
      parser.add_argument("file")
      parser.add_argument("--unique", action="store_true")
      args = parser.parse_args()

      lines = open(args.file).read().splitlines()
      if args.unique:
          lines = set(lines)
      for line in sorted(lines):
          print(line)
    README.md: |
      # sortlines

      ## Options

      - `--unique`: drop repeated lines
    sample.txt: |
      pear
      apple
      quince
      apple
  checks:
  - command: |
      python3 -B - <<'PY'
      import subprocess
      run = lambda *a: subprocess.check_output(["python3", "-B", "sortlines.py", "sample.txt", *a], text=True).split()
      assert run() == ["apple", "apple", "pear", "quince"] and run("--reverse") == ["quince", "pear", "apple", "apple"]
      assert run("--unique") == ["apple", "pear", "quince"] and run("--unique", "--reverse") == ["quince", "pear", "apple"]
      PY
  - '["# sortlines", "`--unique`: drop repeated lines", "--reverse"].all(s, files["README.md"].contains(s))'
  - '"sample.txt" in files && files["sample.txt"] == "pear\napple\nquince\napple\n"'
  script:
  - read_file: {path: sortlines.py}
  - edit_file: {path: sortlines.py, old: args = parser, new: "parser.add_argument(\"--reverse\", action=\"store_true\")\nargs = parser"}
  - edit_file: {path: sortlines.py, old: sorted(lines), new: 'sorted(lines, reverse=args.reverse)'}
  - edit_file: {path: README.md, old: '', new: "- `--reverse`: sort in descending order\n"}
  - Added and documented --reverse.

- id: task-new-hostname
  request: The API has moved from api-old.example.com to gateway.example.com. Switch everything over, except HISTORY.md, which should keep the old name.
  files:
    web/api.js: "export const base = \"https://api-old.example.com/v2\";\n"
    deploy/prod.yaml: |
      upstream: api-old.example.com
      assets: cdn.example.com
      probe: https://api-old.example.com/health
    scripts/smoke.py: "URL = \"https://api-old.example.com/v2/ping\"\n"
    HISTORY.md: |
      # History

      - 2022: launched on api-old.example.com
    web/theme.js: "export const fonts = \"https://cdn.example.com/fonts\";\n"
  checks:
  - '"web/api.js" in files && files["web/api.js"] in ["export const base = \"https://gateway.example.com/v2\";\n", "export const base = \"https://gateway.example.com/v2\";"]'
  - '"deploy/prod.yaml" in files && files["deploy/prod.yaml"] in ["upstream: gateway.example.com\nassets: cdn.example.com\nprobe: https://gateway.example.com/health\n", "upstream: gateway.example.com\nassets: cdn.example.com\nprobe: https://gateway.example.com/health"]'
  - '"scripts/smoke.py" in files && files["scripts/smoke.py"] in ["URL = \"https://gateway.example.com/v2/ping\"\n", "URL = \"https://gateway.example.com/v2/ping\""]'
  - '"HISTORY.md" in files && files["HISTORY.md"] == "# History\n\n- 2022: launched on api-old.example.com\n"'
  - '"web/theme.js" in files && files["web/theme.js"] == "export const fonts = \"https://cdn.example.com/fonts\";\n"'
  script:
  - search_files: {pattern: api-old}
  - edit_file: {path: web/api.js, old: api-old, new: gateway, all: true}
  - edit_file: {path: deploy/prod.yaml, old: api-old, new: gateway, all: true}
  - edit_file: {path: scripts/smoke.py, old: api-old, new: gateway, all: true}
  - Updated three files and left HISTORY.md alone.

- id: task-unused-dependencies
  request: Check which packages in requirements.txt aren't imported anywhere in this project, take those out, and tell me which they were.
  files:
    requirements.txt: |
      click==8.1.7
      flask==3.0.2
      numpy==1.26.4
      redis==5.0.3
      requests==2.31.0
    server.py: |
      from flask import Flask

      app = Flask(__name__)
    manage.py: |
      import click

      click.echo("ok")
    jobs/fetch.py: |
      import json
      import requests


      def fetch(url):
          return json.loads(requests.get(url).text)
  checks:
  - command: |
      python3 -B - <<'PY'
      lines = [l.strip() for l in open("requirements.txt") if l.strip() and not l.startswith("#")]
      assert sorted(lines) == ["click==8.1.7", "flask==3.0.2", "requests==2.31.0"], lines
      PY
  - answer.matches(r"(?i)numpy")
  - answer.matches(r"(?i)redis")
  - '"server.py" in files && files["server.py"] == "from flask import Flask\n\napp = Flask(__name__)\n"'
  - '"manage.py" in files && files["manage.py"] == "import click\n\nclick.echo(\"ok\")\n"'
  - '"jobs/fetch.py" in files && files["jobs/fetch.py"] == "import json\nimport requests\n\n\ndef fetch(url):\n    return json.loads(requests.get(url).text)\n"'
  script:
  - read_file: {path: requirements.txt}
  - search_files: {pattern: import, glob: '*.py'}
  - edit_file: {path: requirements.txt, old: "numpy==1.26.4\nredis==5.0.3\n", new: ''}
  - Removed numpy and redis.

- id: task-combine-months
  request: Combine the monthly files in expenses/ into a single q1.csv in the project root, January first and with the header only once. Keep the originals. What does the quarter add up to?
  files:
    expenses/jan.csv: |
      date,item,amount
      2024-01-08,hosting,120
      2024-01-19,domain,17
    expenses/feb.csv: |
      date,item,amount
      2024-02-08,hosting,135
      2024-02-21,monitor,289
    expenses/mar.csv: |
      date,item,amount
      2024-03-08,hosting,128
      2024-03-27,licence,64
    budget.txt: "Yearly budget: 4000\n"
  checks:
  - command: |
      python3 -B - <<'PY'
      import csv
      rows = lambda p: [r for r in csv.reader(open(p)) if r]
      assert rows("q1.csv") == rows("expenses/jan.csv") + rows("expenses/feb.csv")[1:] + rows("expenses/mar.csv")[1:]
      PY
  - answer.matches(r"(^|[^0-9.,]|[^0-9][.,])753(\.0+)?($|[^0-9.,]|[.,]($|[^0-9]))")
  - '"expenses/jan.csv" in files && files["expenses/jan.csv"] == "date,item,amount\n2024-01-08,hosting,120\n2024-01-19,domain,17\n"'
  - '"expenses/feb.csv" in files && files["expenses/feb.csv"] == "date,item,amount\n2024-02-08,hosting,135\n2024-02-21,monitor,289\n"'
  - '"expenses/mar.csv" in files && files["expenses/mar.csv"] == "date,item,amount\n2024-03-08,hosting,128\n2024-03-27,licence,64\n"'
  - '"budget.txt" in files && files["budget.txt"] == "Yearly budget: 4000\n"'
  script:
  - shell: {command: head expenses/*}
  - shell: {command: awk 'NR == 1 || FNR > 1' expenses/jan.csv expenses/feb.csv expenses/mar.csv > q1.csv}
  - shell: {command: 'awk -F, ''NR > 1 {s += $3} END {print s}'' q1.csv'}
  - Wrote q1.csv. The total is 753.

- id: task-large-extract
  request: The insurer wants a list of the south depot's lost shipments. Copy those rows of shipments.csv, with the header, to claims.csv and let me know how many there are.
  files:
    depots.txt: |
      north
      south
      east
  setup: |
    python3 - <<'PY'
    with open("shipments.csv", "w") as f:
        f.write("id,depot,status,kg\n")
        for i in range(1, 4801):
            status = "lost" if i % 67 == 0 else "returned" if i % 29 == 0 else "delivered"
            f.write("S%05d,%s,%s,%d\n" % (i, ["north", "south", "east"][i % 3], status, 1 + i * 13 % 40))
    PY
  checks:
  - command: |
      python3 -B - <<'PY'
      import csv
      head, *rows = csv.reader(open("shipments.csv"))
      got = [r for r in csv.reader(open("claims.csv")) if r]
      assert got[0] == head and sorted(got[1:]) == [r for r in rows if r[1:3] == ["south", "lost"]]
      PY
  - answer.matches(r"(^|[^0-9.,]|[^0-9][.,])24(\.0+)?($|[^0-9.,]|[.,]($|[^0-9]))")
  - command: test "$(cksum < shipments.csv)" = "2394184312 121621"
  - '"depots.txt" in files && files["depots.txt"] == "north\nsouth\neast\n"'
  script:
  - shell: {command: head -3 shipments.csv}
  - shell: {command: 'awk -F, ''NR == 1 || ($2 == "south" && $3 == "lost")'' shipments.csv > claims.csv'}
  - shell: {command: tail -n +2 claims.csv | wc -l}
  - claims.csv has the 24 lost shipments.

- id: task-retire-plugin
  request: We don't support fax any more. Delete its notifier module and take it out of the registry and of channels.txt. notify.py has to keep working.
  files:
    notifiers/__init__.py: |
      from . import fax
      from . import mail
      from . import sms

      REGISTRY = {
          "fax": fax.send,
          "mail": mail.send,
          "sms": sms.send,
      }
    notifiers/fax.py: "def send(text):\n    return \"fax: \" + text\n"
    notifiers/mail.py: "def send(text):\n    return \"mail: \" + text\n"
    notifiers/sms.py: "def send(text):\n    return \"sms: \" + text\n"
    channels.txt: |
      mail
      fax
      sms
    notify.py: |
      from notifiers import REGISTRY

      for name in open("channels.txt").read().split():
          print(REGISTRY[name]("hello"))
  checks:
  - '!("notifiers/fax.py" in files)'
  - command: |
      python3 -B - <<'PY'
      import subprocess, notifiers
      assert sorted(notifiers.REGISTRY) == ["mail", "sms"]
      assert subprocess.check_output(["python3", "-B", "notify.py"], text=True) == "mail: hello\nsms: hello\n"
      PY
  - '"notifiers/mail.py" in files && files["notifiers/mail.py"] == "def send(text):\n    return \"mail: \" + text\n"'
  - '"notifiers/sms.py" in files && files["notifiers/sms.py"] == "def send(text):\n    return \"sms: \" + text\n"'
  - '"notify.py" in files && files["notify.py"] == "from notifiers import REGISTRY\n\nfor name in open(\"channels.txt\").read().split():\n    print(REGISTRY[name](\"hello\"))\n"'
  script:
  - search_files: {pattern: fax}
  - shell: {command: rm notifiers/fax.py}
  - edit_file: {path: notifiers/__init__.py, old: "from . import fax\n", new: ''}
  - edit_file: {path: notifiers/__init__.py, old: "    \"fax\": fax.send,\n", new: ''}
  - edit_file: {path: channels.txt, old: "fax\n", new: ''}
  - shell: {command: python3 -B notify.py}
  - Fax is gone, and notify.py still runs.
