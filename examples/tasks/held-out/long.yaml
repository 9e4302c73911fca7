# Held-out tasks of three to eight tool calls, written by a model that had not seen the engine or the other cases.
# Do not tune on them. Each is judged by its end state, and its last check covers the files that must not change.

- id: bulky-rename-class
  request: Rename the class Basket to Cart everywhere in this project, README included. File names can stay as they are.
  files:
    model.py: |
      class Basket:
          def __init__(self):
              self.prices = []
    checkout.py: |
      from model import Basket


      def total(prices):
          b = Basket()
          b.prices.extend(prices)
          return sum(b.prices)
    README.md: |
      # Shop

      Create a `Basket` and add prices to it.
    rates.json: |
      {"vat": 0.2}
  checks:
  - command: |
      python3 -B - <<'EOF'
      import model, checkout
      assert model.Cart().prices == [] and checkout.total([2, 3]) == 5
      for f in ("model.py", "checkout.py", "README.md"):
          assert "Basket" not in open(f).read(), f
      assert "`Cart` and add prices" in open("README.md").read()
      EOF
  - 'files["rates.json"] == "{\"vat\": 0.2}\n"'
  script:
  - shell:
      command: grep -rn Basket .
  - shell:
      command: sed -i s/Basket/Cart/g model.py checkout.py README.md
  - shell:
      command: python3 -B -c 'import checkout'
  - Renamed in three files.

- id: bulky-failing-pages
  request: python3 -m unittest is failing. Work out why and fix the code, the tests are right.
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
          def test_count(self):
              self.assertEqual(page_count(20, 10), 2)
              self.assertEqual(page_count(21, 10), 3)

          def test_page(self):
              self.assertEqual(page([1, 2, 3], 2, 2), [3])
  checks:
  - command: |
      python3 -B - <<'EOF'
      from paging import *
      assert [page_count(*a) for a in [(20, 10), (21, 10), (1, 5), (14, 3)]] == [2, 3, 1, 5]
      assert page([1, 2, 3], 2, 2) == [3]
      EOF
  - files["test_paging.py"] == "import unittest\nfrom paging import page, page_count\n\n\nclass Paging(unittest.TestCase):\n    def test_count(self):\n        self.assertEqual(page_count(20, 10), 2)\n        self.assertEqual(page_count(21, 10), 3)\n\n    def test_page(self):\n        self.assertEqual(page([1, 2, 3], 2, 2), [3])\n"
  script:
  - shell:
      command: python3 -B -m unittest
  - read_file:
      path: paging.py
  - edit_file:
      path: paging.py
      old: total // size
      new: (total + size - 1) // size
  - shell:
      command: python3 -B -m unittest
  - page_count rounded down. It now rounds up.

- id: bulky-release-prep
  request: We're shipping 0.9.0. Set that version in pyproject.toml and in kiln/__init__.py, and change the Unreleased heading in the changelog to 0.9.0.
  files:
    pyproject.toml: |
      [project]
      name = "kiln"
      version = "0.8.3"
    kiln/__init__.py: |
      __version__ = "0.8.3"
    kiln/heat.py: |
      MAX = 1200
    CHANGELOG.md: |
      # Changelog

      ## Unreleased

      - Add cooling curves.

      ## 0.8.3

      - Fix rounding.
  checks:
  - command: |
      python3 -B - <<'EOF'
      import re, kiln
      assert kiln.__version__ == "0.9.0"
      p = open("pyproject.toml").read()
      assert re.search(r"version *= *.0\.9\.0", p) and "0.8.3" not in p and "kiln" in p
      c = open("CHANGELOG.md").read()
      assert "Unreleased" not in c and re.search(r"## \[?v?0\.9\.0.*\s+- Add cooling curves.\s+## 0\.8\.3\s+- Fix rounding", c)
      EOF
  - files["kiln/heat.py"] == "MAX = 1200\n"
  script:
  - edit_file:
      path: pyproject.toml
      old: 0.8.3
      new: 0.9.0
  - edit_file:
      path: kiln/__init__.py
      old: 0.8.3
      new: 0.9.0
  - edit_file:
      path: CHANGELOG.md
      old: Unreleased
      new: 0.9.0
  - All three say 0.9.0.

- id: bulky-gateway-errors
  request: Copy all the lines with status 502 from gateway.log into bad-gateway.log, and tell me which path got the most of them.
  files:
    README.md: |
      Gateway logs.
  setup: |
    python3 - <<'EOF'
    paths = ["/home", "/search", "/invoices", "/profile", "/home"]
    with open("gateway.log", "w") as f:
        for i in range(6000):
            p = paths[i % 5]
            bad = i % 97 == 0 or (p == "/invoices" and i % 23 == 0)
            f.write(f"{i // 3600:02}:{i // 60 % 60:02}:{i % 60:02} GET {p} status={502 if bad else 200} ms={i * 37 % 900}\n")
    EOF
  checks:
  - command: |
      python3 -B - <<'EOF'
      want = [l for l in open("gateway.log").read().splitlines() if " status=502 " in l]
      assert open("bad-gateway.log").read().strip().splitlines() == want
      EOF
  - answer.matches("/invoices")
  - command: |
      python3 -B - <<'EOF'
      import hashlib
      for path, digest in {
          'README.md': '56ce31c2c26c62010e835a9faf9e0ca75eb6ac42a45aaa2e23503b7edee3daf6',
          'gateway.log': '5476f4a383666e5ccc9ac9053c85572ab52822bc33a5754f70ea3dfd4b4ddc45',
      }.items():
          assert hashlib.sha256(open(path, 'rb').read()).hexdigest() == digest, path
      EOF
  script:
  - shell:
      command: head -3 gateway.log
  - shell:
      command: grep ' status=502 ' gateway.log > bad-gateway.log
  - shell:
      command: cut -d' ' -f3 bad-gateway.log | sort | uniq -c | sort -rn
  - /invoices got the most.

- id: bulky-depot-totals
  request: From shipments.csv, add up weight_kg for each depot and write the result to depot_totals.json as an object mapping depot name to total.
  files:
    README.md: |
      Shipment export.
  setup: |
    python3 - <<'EOF'
    with open("shipments.csv", "w") as f:
        f.write("id,depot,parcels,weight_kg\n")
        for i in range(4000):
            f.write(f"S{i},{['harbour', 'airport', 'central', 'valley'][i * i % 11 % 4]},{i % 6 + 1},{i * 13 % 71 + 1}\n")
    EOF
  checks:
  - command: |
      python3 -B - <<'EOF'
      import csv, json, collections
      want = collections.Counter()
      for r in csv.DictReader(open("shipments.csv")):
          want[r["depot"]] += int(r["weight_kg"])
      assert json.load(open("depot_totals.json")) == dict(want)
      EOF
  - command: |
      python3 -B - <<'EOF'
      import hashlib
      for path, digest in {
          'README.md': '5b0bc62cd8aaf7e26057c6fd791fdd66586ab15afe9fab410c5f435076336aca',
          'shipments.csv': '85dc63b9974e4718ffac21bb7c2139c8498c2edaf52628ee15d29810fbd8c6f4',
      }.items():
          assert hashlib.sha256(open(path, 'rb').read()).hexdigest() == digest, path
      EOF
  script:
  - shell:
      command: head -3 shipments.csv
  - shell:
      command: |
        python3 - <<'EOF'
        import csv, json, collections
        t = collections.Counter()
        for r in csv.DictReader(open("shipments.csv")):
            t[r["depot"]] += int(r["weight_kg"])
        json.dump(t, open("depot_totals.json", "w"))
        EOF
  - read_file:
      path: depot_totals.json
  - Wrote the four totals.

- id: bulky-one-queue
  request: In queues.conf, bump max_retries to 9 for the thumbnails queue only.
  files:
    README.md: |
      Queue settings.
  setup: |
    python3 - <<'EOF'
    with open("queues.conf", "w") as f:
        for i in range(500):
            name = "thumbnails" if i == 317 else f"batch-{i:03}"
            f.write(f"[{name}]\nworkers = {i % 4 + 1}\nmax_retries = 3\ntimeout = 60\n\n")
    EOF
  checks:
  - command: |
      python3 -B - <<'EOF'
      import configparser
      c = configparser.ConfigParser()
      c.read("queues.conf")
      want = {("thumbnails" if i == 317 else f"batch-{i:03}"): {"workers": str(i % 4 + 1), "max_retries": "9" if i == 317 else "3", "timeout": "60"} for i in range(500)}
      assert {s: dict(c[s]) for s in c.sections()} == want
      EOF
  - files["README.md"] == "Queue settings.\n"
  script:
  - shell:
      command: grep -n -A3 thumbnails queues.conf
  - edit_file:
      path: queues.conf
      old: |-
        [thumbnails]
        workers = 2
        max_retries = 3
      new: |-
        [thumbnails]
        workers = 2
        max_retries = 9
  - shell:
      command: grep -A3 thumbnails queues.conf
  - thumbnails now retries 9 times.

- id: bulky-untrack-cache
  request: cache.db got committed by accident. Stop tracking it but keep my local copy, add it to .gitignore, and commit that.
  files:
    cache.db: |
      cached rows
    .gitignore: |
      *.pyc
    app.py: |
      print('up')
  setup: |
    git init -q .
    git symbolic-ref HEAD refs/heads/main
    git config user.name Dev
    git config user.email dev@example.com
    git add -A
    git commit -qm 'Initial import'
  checks:
  - command: test -z "$(git ls-tree HEAD cache.db)" && git check-ignore -q cache.db && git check-ignore -q a.pyc && git diff --quiet HEAD && git cat-file -e HEAD:app.py
  - files["cache.db"] == "cached rows\n" && files["app.py"] == "print('up')\n"
  script:
  - shell:
      command: git rm --cached cache.db
  - shell:
      command: echo cache.db >> .gitignore
  - shell:
      command: git add .gitignore && git commit -m 'Stop tracking cache.db'
  - Untracked, ignored and committed.

- id: bulky-add-flag
  request: Give headline.py an --upper flag that prints the result in capitals, and mention the flag in the README.
  files:
    headline.py: |
      import argparse

      parser = argparse.ArgumentParser()
      parser.add_argument("text")
      args = parser.parse_args()
      print(args.text.title())
    README.md: |
      # headline

      Usage: `python3 headline.py TEXT`
    samples.txt: |
      rain at last
  checks:
  - command: test "$(python3 headline.py 'rain at last')" = 'Rain At Last' && test "$(python3 headline.py --upper 'rain at last')" = 'RAIN AT LAST'
  - files["README.md"].contains("--upper") && files["README.md"].contains("headline.py")
  - files["samples.txt"] == "rain at last\n"
  script:
  - read_file:
      path: headline.py
  - edit_file:
      path: headline.py
      old: |-
        args = parser.parse_args()
        print(args.text.title())
      new: |-
        parser.add_argument("--upper", action="store_true")
        args = parser.parse_args()
        print(args.text.upper() if args.upper else args.text.title())
  - shell:
      command: echo 'Pass --upper for capitals.' >> README.md
  - Added and documented --upper.

- id: bulky-rename-page
  request: Rename docs/setup.md to docs/install.md and fix the links that point at it.
  files:
    docs/setup.md: |
      # Getting it running

      Run the installer.
    docs/faq.md: |
      # FAQ

      See [the guide](setup.md) or [usage](usage.md).
    docs/usage.md: |
      # Usage

      Start it.
    README.md: |
      # Lantern

      Read [the guide](docs/setup.md) first.
  checks:
  - command: |
      python3 -B - <<'EOF'
      import os, re
      assert not os.path.exists("docs/setup.md") and "Run the installer." in open("docs/install.md").read()
      links = lambda f: [os.path.normpath(os.path.join(os.path.dirname(f), l)) for l in re.findall(r"\]\((.*?)\)", open(f).read())]
      assert links("README.md") == ["docs/install.md"]
      assert links("docs/faq.md") == ["docs/install.md", "docs/usage.md"]
      EOF
  - files["docs/usage.md"] == "# Usage\n\nStart it.\n"
  script:
  - shell:
      command: grep -rn setup.md .
  - shell:
      command: mv docs/setup.md docs/install.md
  - shell:
      command: sed -i 's/setup\.md/install.md/' README.md docs/faq.md
  - Renamed it and fixed two links.

- id: bulky-env-sample
  request: Check which environment variables the code in src/ reads, and add any that are missing to .env.example with an empty value.
  files:
    src/db.py: |
      import os

      URL = os.environ["DB_URL"]
    src/mail.py: |
      import os

      HOST = os.getenv("SMTP_HOST")
      LEVEL = os.getenv("LOG_LEVEL")
    src/store.py: |
      import os

      BUCKET = os.environ.get("UPLOAD_BUCKET")
    .env.example: |
      DB_URL=sqlite:///dev.db
      LOG_LEVEL=info
  checks:
  - command: |
      python3 -B - <<'EOF'
      lines = [l.strip().replace('"', "").replace("'", "") for l in open(".env.example") if l.strip() and not l.startswith("#")]
      assert sorted(lines) == ["DB_URL=sqlite:///dev.db", "LOG_LEVEL=info", "SMTP_HOST=", "UPLOAD_BUCKET="]
      EOF
  - files["src/db.py"] == "import os\n\nURL = os.environ[\"DB_URL\"]\n" && files["src/mail.py"] == "import os\n\nHOST = os.getenv(\"SMTP_HOST\")\nLEVEL = os.getenv(\"LOG_LEVEL\")\n" && files["src/store.py"] == "import os\n\nBUCKET = os.environ.get(\"UPLOAD_BUCKET\")\n"
  script:
  - shell:
      command: grep -rnE 'environ|getenv' src
  - shell:
      command: cat .env.example
  - shell:
      command: printf 'SMTP_HOST=\nUPLOAD_BUCKET=\n' >> .env.example
  - Added SMTP_HOST and UPLOAD_BUCKET.

- id: bulky-share-helper
  request: posts.py and topics.py each have their own copy of clean(). Move it to a new textutil.py and import it in both.
  files:
    posts.py: |
      def clean(text):
          return " ".join(text.split()).lower()


      def slug(title):
          return clean(title).replace(" ", "-")
    topics.py: |
      def clean(text):
          return " ".join(text.split()).lower()


      def label(name):
          return "#" + clean(name)
    main.py: |
      import posts, topics

      print(posts.slug("A  B"), topics.label(" Go "))
  checks:
  - command: |
      python3 -B - <<'EOF'
      import textutil, posts, topics
      assert textutil.clean(" A  b ") == "a b" and posts.slug("A  B") == "a-b" and topics.label(" Go ") == "#go"
      for f in ("posts.py", "topics.py"):
          s = open(f).read()
          assert "def clean" not in s and "textutil" in s, f
      EOF
  - files["main.py"] == "import posts, topics\n\nprint(posts.slug(\"A  B\"), topics.label(\" Go \"))\n"
  script:
  - write_file:
      path: textutil.py
      content: |
        def clean(text):
            return " ".join(text.split()).lower()
  - edit_file:
      path: posts.py
      old: |
        def clean(text):
            return " ".join(text.split()).lower()
      new: |
        from textutil import clean
  - edit_file:
      path: topics.py
      old: |
        def clean(text):
            return " ".join(text.split()).lower()
      new: |
        from textutil import clean
  - shell:
      command: python3 -B main.py
  - Both import clean from textutil.

- id: bulky-by-year
  request: Sort the files in scans/ into subfolders by the year at the start of their name (scans/2023/ and so on). Then write scans-index.txt here listing their new paths, one per line.
  files:
    scans/2022-11-rent.txt: |
      2022-11-rent
    scans/2023-02-power.txt: |
      2023-02-power
    scans/2023-07-water.txt: |
      2023-07-water
    scans/2024-01-phone.txt: |
      2024-01-phone
    notes.txt: |
      Scan monthly.
  checks:
  - command: |
      python3 -B - <<'EOF'
      import glob, os
      names = ["2022-11-rent", "2023-02-power", "2023-07-water", "2024-01-phone"]
      want = [f"scans/{n[:4]}/{n}.txt" for n in names]
      assert sorted(p for p in glob.glob("scans/**", recursive=True) if os.path.isfile(p)) == want
      assert [open(p).read().strip() for p in want] == names
      got = sorted("/".join(l.split("/")[-2:]) for l in open("scans-index.txt").read().split())
      assert got == [p[6:] for p in want]
      EOF
  - files["notes.txt"] == "Scan monthly.\n"
  script:
  - shell:
      command: ls scans
  - shell:
      command: cd scans && for f in *.txt; do mkdir -p "${f%%-*}" && mv "$f" "${f%%-*}/"; done
  - shell:
      command: find scans -type f | sort > scans-index.txt
  - Sorted four files and wrote the index.

- id: bulky-missing-strings
  request: Some keys in locales/en.json are missing from the other locale files. Add them there with the English text as a placeholder, and leave existing translations alone.
  files:
    locales/en.json: |
      {
        "save": "Save",
        "open": "Open",
        "quit": "Quit",
        "help": "Help"
      }
    locales/de.json: |
      {
        "save": "Speichern",
        "quit": "Beenden"
      }
    locales/es.json: |
      {
        "save": "Guardar",
        "open": "Abrir",
        "help": "Ayuda"
      }
  checks:
  - command: |
      python3 -B - <<'EOF'
      import json
      assert json.load(open("locales/de.json")) == {"save": "Speichern", "open": "Open", "quit": "Beenden", "help": "Help"}
      assert json.load(open("locales/es.json")) == {"save": "Guardar", "open": "Abrir", "quit": "Quit", "help": "Ayuda"}
      EOF
  - 'files["locales/en.json"] == "{\n  \"save\": \"Save\",\n  \"open\": \"Open\",\n  \"quit\": \"Quit\",\n  \"help\": \"Help\"\n}\n"'
  script:
  - shell:
      command: tail -n +1 locales/*.json
  - edit_file:
      path: locales/de.json
      old: '"Beenden"'
      new: |-
        "Beenden",
          "open": "Open",
          "help": "Help"
  - edit_file:
      path: locales/es.json
      old: '"Ayuda"'
      new: |-
        "Ayuda",
          "quit": "Quit"
  - Added three placeholders.

- id: bulky-crash-on-export
  request: python3 average.py crashes on readings.csv. Make it skip rows with no temperature, don't touch the data, then run it and tell me the average it prints.
  files:
    average.py: |
      import csv

      values = []
      for row in csv.DictReader(open("readings.csv")):
          values.append(float(row["temp"]))
      print(f"{sum(values) / len(values):.1f}")
  setup: |
    python3 - <<'EOF'
    with open("readings.csv", "w") as f:
        f.write("id,temp\n")
        for i in range(5000):
            f.write(f"{i},{'' if i > 900 and i % 31 == 0 else 15 + i * 7 % 10}\n")
    EOF
  checks:
  - command: python3 average.py | grep -q '19\.5' && grep -q readings.csv average.py
  - answer.matches("\\b19\\.5")
  - command: |
      python3 -B - <<'EOF'
      import hashlib
      for path, digest in {
          'readings.csv': 'cae8c22e2534bcd2381060ff41b080e4523008f73298832e46d4cf6d67a397f9',
      }.items():
          assert hashlib.sha256(open(path, 'rb').read()).hexdigest() == digest, path
      EOF
  script:
  - shell:
      command: python3 average.py
  - edit_file:
      path: average.py
      old: '    values.append('
      new: |2-
            if row["temp"].strip():
                values.append(
  - shell:
      command: python3 average.py
  - The average is 19.5.

- id: bulky-restore-deleted
  request: Someone deleted seed.sql a few commits ago. Bring it back as it was just before that (no need to commit), and tell me the message of the commit that removed it.
  files:
    schema.sql: |
      CREATE TABLE plants (name TEXT);
  setup: |
    echo "INSERT INTO plants VALUES ('fern');" > seed.sql
    git init -q .
    git symbolic-ref HEAD refs/heads/main
    git config user.name Dev
    git config user.email dev@example.com
    git add -A
    git commit -qm 'Initial import'
    echo "INSERT INTO plants VALUES ('moss');" >> seed.sql
    git commit -qam 'Add moss'
    git rm -q seed.sql
    git commit -qm 'Tidy the fixtures'
    echo '# Plants' > README.md
    git add README.md
    git commit -qm 'Add a README'
  checks:
  - command: |
      python3 -B - <<'EOF'
      assert open("seed.sql").read() == "INSERT INTO plants VALUES ('fern');\nINSERT INTO plants VALUES ('moss');\n"
      assert open("README.md").read() == "# Plants\n"
      EOF
  - answer.matches("(?i)tidy the fixtures")
  - files["schema.sql"] == "CREATE TABLE plants (name TEXT);\n"
  script:
  - shell:
      command: git log --diff-filter=D --oneline -- seed.sql
  - shell:
      command: git checkout "$(git rev-list -1 HEAD -- seed.sql)^" -- seed.sql
  - read_file:
      path: seed.sql
  - Restored. It was removed by "Tidy the fixtures".
