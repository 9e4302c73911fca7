# Everyday file and shell tasks of three to eight tool calls, written by a model.
# Checks test the end state, and that the other files are unchanged.

- id: large-rename-function
  request: calc is a terrible name. Rename that function to shipping_cost, and update everything that uses it.
  files:
    rates.py: |
      def calc(weight):
          return 4 + 2 * weight


      def calc_tax(amount):
          return amount / 5
    checkout.py: |
      from rates import calc, calc_tax


      def total(price, weight):
          return price + calc(weight) + calc_tax(price)
    quote.py: |
      import rates


      def quote(weight):
          return f"Shipping: {rates.calc(weight)}"
    labels.py: |
      def label(order):
          return f"#{order}"
  checks:
    - command: |
        python3 -B - <<'EOF'
        import re, rates, checkout, quote
        assert rates.shipping_cost(3) == 10 and rates.calc_tax(50) == 10
        assert checkout.total(50, 1) == 66 and quote.quote(2) == "Shipping: 8"
        for p in "rates.py", "checkout.py", "quote.py":
            assert not re.search(r"\bcalc\b", re.sub("#.*", "", open(p).read())), p
        EOF
    - files["labels.py"] == "def label(order):\n    return f\"#{order}\"\n"
  script:
    - shell:
        command: grep -rnw calc .
    - shell:
        command: sed -i 's/\bcalc\b/shipping_cost/g' rates.py checkout.py quote.py
    - shell:
        command: python3 -B -c 'import checkout, quote; print(checkout.total(50, 1), quote.quote(2))'
    - Renamed it in rates.py, checkout.py and quote.py.

- id: large-failing-test
  request: python3 -m unittest is failing. Find out why and fix it. The tests are right, so leave them alone.
  files:
    paging.py: |
      def page_count(total, per_page):
          """Return how many pages are needed to show all the items."""
          return total // per_page


      def page(items, number, per_page):
          """Return one page. Pages are numbered from 1."""
          start = (number - 1) * per_page
          return items[start:start + per_page]
    test_paging.py: |
      import unittest

      from paging import page, page_count


      class PagingTest(unittest.TestCase):
          def test_full_pages(self):
              self.assertEqual(page_count(20, 10), 2)

          def test_partial_page(self):
              self.assertEqual(page_count(21, 10), 3)

          def test_second_page(self):
              self.assertEqual(page([1, 2, 3, 4, 5], 2, 2), [3, 4])
  checks:
    - command: python3 -B -m unittest
    - command: |
        python3 -B - <<'EOF'
        from paging import page_count
        assert [page_count(*a) for a in ((1, 5), (5, 5), (6, 5), (100, 7))] == [1, 1, 2, 15]
        EOF
    - command: |
        python3 -B - <<'EOF'
        import hashlib
        for path, digest in {
            "test_paging.py": "940a57124a3f84a4",
        }.items():
            assert hashlib.sha256(open(path, "rb").read()).hexdigest().startswith(digest), path
        EOF
  script:
    - shell:
        command: python3 -B -m unittest
    - read_file:
        path: paging.py
    - edit_file:
        path: paging.py
        old: total // per_page
        new: (total + per_page - 1) // per_page
    - shell:
        command: python3 -B -m unittest
    - page_count rounded down and lost the last page. It now rounds up.

- id: large-release
  request: Time to cut 2.4.0. Bump the version in pyproject.toml and ledger/__init__.py, and change the "Unreleased" heading in the changelog to 2.4.0 (no date).
  files:
    pyproject.toml: |
      [project]
      name = "ledger"
      version = "2.3.1"
      dependencies = ["tabulate>=0.9"]
    ledger/__init__.py: |
      __version__ = "2.3.1"
    ledger/money.py: |
      def cents(amount):
          return round(amount * 100)
    CHANGELOG.md: |
      # Changelog

      ## Unreleased

      - Export to CSV.

      ## 2.3.1

      - Fix rounding of refunds.
  checks:
    - command: |
        python3 -B - <<'EOF'
        import ledger
        def lines(p): return [l.strip().replace("'", '"') for l in open(p) if l.strip()]
        assert ledger.__version__ == "2.4.0"
        assert lines("pyproject.toml") == ["[project]", 'name = "ledger"', 'version = "2.4.0"', 'dependencies = ["tabulate>=0.9"]']
        assert lines("CHANGELOG.md") == ["# Changelog", "## 2.4.0", "- Export to CSV.", "## 2.3.1", "- Fix rounding of refunds."]
        EOF
    - files["ledger/money.py"] == "def cents(amount):\n    return round(amount * 100)\n"
  script:
    - shell:
        command: cat pyproject.toml ledger/__init__.py CHANGELOG.md
    - edit_file:
        path: pyproject.toml
        old: 2.3.1
        new: 2.4.0
    - edit_file:
        path: ledger/__init__.py
        old: 2.3.1
        new: 2.4.0
    - edit_file:
        path: CHANGELOG.md
        old: '## Unreleased'
        new: '## 2.4.0'
    - All three now say 2.4.0.

- id: large-log-culprit
  request: Look through gateway.log and tell me which endpoint returned the most 502s, and how many it had.
  setup: |
    python3 -B - <<'EOF'
    paths = ["/v1/search", "/v1/users", "/v1/search", "/v1/invoices", "/v1/carts"]
    with open("gateway.log", "w") as f:
        for i in range(6000):
            path = paths[i % 5]
            status = 502 if (i // 5) % (14 if path == "/v1/invoices" else 61) == 3 else 404 if i % 41 == 0 else 200
            f.write(f"2025-03-04T{i // 3600 + 9:02d}:{i // 60 % 60:02d}:{i % 60:02d}Z GET {path} {status} {20 + i * 7 % 400}ms\n")
    EOF
  checks:
    - answer.matches(r'/v1/invoices')
    - answer.matches(r'\b86\b')
    - command: |
        python3 -B - <<'EOF'
        import hashlib
        for path, digest in {
            "gateway.log": "427cf6f10d733fc7",
        }.items():
            assert hashlib.sha256(open(path, "rb").read()).hexdigest().startswith(digest), path
        EOF
  script:
    - shell:
        command: head -3 gateway.log
    - shell:
        command: wc -l gateway.log
    - shell:
        command: awk '$4 == 502 {print $3}' gateway.log | sort | uniq -c | sort -rn
    - /v1/invoices, with 86.

- id: large-one-queue
  request: In queues.conf, give the thumbnails queue 8 retries and a timeout of 120. All the other queues stay as they are.
  files:
    README.md: |
      Workers read queues.conf when they start.
  setup: |
    python3 -B - <<'EOF'
    with open("queues.conf", "w") as f:
        for i in range(600):
            name = "thumbnails" if i == 417 else f"tenant{i:03d}"
            f.write(f"[queue.{name}]\nworkers = {i % 4 + 1}\nretries = 3\ntimeout = 30\n\n")
    EOF
  checks:
    - command: |
        python3 -B - <<'EOF'
        import configparser
        c = configparser.ConfigParser()
        c.read("queues.conf")
        want = {f"queue.tenant{i:03d}": {"workers": str(i % 4 + 1), "retries": "3", "timeout": "30"} for i in range(600) if i != 417}
        want["queue.thumbnails"] = {"workers": "2", "retries": "8", "timeout": "120"}
        assert {s: dict(c[s]) for s in c.sections()} == want
        EOF
    - files["README.md"] == "Workers read queues.conf when they start.\n"
  script:
    - shell:
        command: grep -n -A4 thumbnails queues.conf
    - edit_file:
        path: queues.conf
        old: |-
          [queue.thumbnails]
          workers = 2
          retries = 3
          timeout = 30
        new: |-
          [queue.thumbnails]
          workers = 2
          retries = 8
          timeout = 120
    - shell:
        command: grep -A4 thumbnails queues.conf
    - The thumbnails queue now has 8 retries and a timeout of 120.

- id: large-overdue-rows
  request: From loans.csv, pull the rows whose status is overdue into overdue.csv, header included. Then tell me what their fees add up to.
  setup: |
    python3 -B - <<'EOF'
    with open("loans.csv", "w") as f:
        f.write("loan,branch,status,fee\n")
        for i in range(1, 3001):
            status = "overdue" if i % 17 == 0 else "open" if i % 3 == 0 else "returned"
            f.write(f"L{i:05d},{('north', 'harbour', 'central', 'west')[i % 4]},{status},{i % 13 + 1}\n")
    EOF
  checks:
    - command: |
        python3 -B - <<'EOF'
        import csv
        rows = list(csv.reader(open("loans.csv")))
        assert [r for r in csv.reader(open("overdue.csv")) if r] == rows[:1] + [r for r in rows if r[2] == "overdue"]
        EOF
    - answer.matches(r'\b1[, ]?237\b')
    - command: |
        python3 -B - <<'EOF'
        import hashlib
        for path, digest in {
            "loans.csv": "f2bd433756b05e0d",
        }.items():
            assert hashlib.sha256(open(path, "rb").read()).hexdigest().startswith(digest), path
        EOF
  script:
    - shell:
        command: head -3 loans.csv
    - shell:
        command: awk -F, 'NR == 1 || $3 == "overdue"' loans.csv > overdue.csv
    - shell:
        command: awk -F, 'NR > 1 {s += $4} END {print s}' overdue.csv
    - Wrote overdue.csv. The fees add up to 1237.

- id: large-move-images
  request: Move the svg files from the top folder into a new img/ folder and fix the references in the HTML pages so nothing breaks.
  files:
    index.html: |
      <link rel="stylesheet" href="site.css">
      <img src="logo.svg" alt="Logo">
      <a href="visit.html">Visit us</a>
    visit.html: |
      <img src="logo.svg" alt="Logo">
      <h1>Find us</h1>
      <img src="map.svg" alt="Map">
    logo.svg: |
      <svg><circle r="8"/></svg>
    map.svg: |
      <svg><rect width="9" height="4"/></svg>
    site.css: |
      img { max-width: 100%; }
  checks:
    - '!("logo.svg" in files) && !("map.svg" in files)'
    - files["img/logo.svg"].contains("<circle") && files["img/map.svg"].contains("<rect")
    - command: |
        python3 -B - <<'EOF'
        def lines(p): return [l.strip().replace('"./img/', '"img/') for l in open(p) if l.strip()]
        logo = '<img src="img/logo.svg" alt="Logo">'
        assert lines("index.html") == ['<link rel="stylesheet" href="site.css">', logo, '<a href="visit.html">Visit us</a>']
        assert lines("visit.html") == [logo, "<h1>Find us</h1>", '<img src="img/map.svg" alt="Map">']
        EOF
    - 'files["site.css"] == "img { max-width: 100%; }\n"'
  script:
    - shell:
        command: grep -rn '\.svg' .
    - shell:
        command: mkdir img && mv *.svg img/
    - shell:
        command: sed -i 's|src="|src="img/|' index.html visit.html
    - Moved both images and updated both pages.

- id: large-add-flag
  request: Can you give top_words.py a --limit option for how many words it prints? Default should stay 3. Mention it under Options in the README too.
  files:
    top_words.py: |
      import argparse
      from collections import Counter

      parser = argparse.ArgumentParser()
      parser.add_argument("file")
      parser.add_argument("--lower", action="store_true")
      args = parser.parse_args()

      text = open(args.file).read()
      if args.lower:
          text = text.lower()
      for word, count in Counter(text.split()).most_common(3):
          print(word, count)
    README.md: |
      # top_words

      Prints the most common words of a file.

      ## Options

      - `--lower`: ignore case.
    sample.txt: |
      rain rain rain rain rain sun sun sun sun fog fog fog hail hail Rain
  checks:
    - command: |
        python3 -B - <<'EOF'
        import subprocess
        def run(*a): return subprocess.check_output(["python3", "-B", "top_words.py", "sample.txt", *a], text=True).splitlines()
        assert run() == ["rain 5", "sun 4", "fog 3"]
        assert run("--limit", "4") == ["rain 5", "sun 4", "fog 3", "hail 2"]
        assert run("--limit", "1", "--lower") == ["rain 6"]
        intro, options = open("README.md").read().split("## Options", 1)
        assert "most common words" in intro and "--limit" in options and "--lower" in options
        EOF
    - files["sample.txt"] == "rain rain rain rain rain sun sun sun sun fog fog fog hail hail Rain\n"
  script:
    - read_file:
        path: top_words.py
    - edit_file:
        path: top_words.py
        old: args = parser.parse_args()
        new: |-
          parser.add_argument("--limit", type=int, default=3)
          args = parser.parse_args()
    - edit_file:
        path: top_words.py
        old: most_common(3)
        new: most_common(args.limit)
    - read_file:
        path: README.md
    - edit_file:
        path: README.md
        old: '- `--lower`: ignore case.'
        new: |-
          - `--lower`: ignore case.
          - `--limit N`: print N words. The default is 3.
    - Added --limit and documented it.

- id: large-env-example
  request: .env.example has fallen behind. Add whichever environment variables the code in app/ reads that aren't listed there yet, with empty values.
  files:
    .env.example: |
      DATABASE_URL=postgres://db.example.com/app
      LOG_LEVEL=info
    app/db.py: |
      import os

      URL = os.environ["DATABASE_URL"]
    app/mail.py: |
      import os

      HOST = os.environ["SMTP_HOST"]
      SENDER = os.getenv("MAIL_FROM")
      RETRIES = 3
    app/web.py: |
      import os

      LEVEL = os.getenv("LOG_LEVEL")
      CDN = os.environ.get("ASSET_URL")
  checks:
    - command: |
        python3 -B - <<'EOF'
        pairs = [l.split("=", 1) for l in open(".env.example") if l.strip() and not l.startswith("#")]
        assert sorted((k.strip(), v.strip().strip("\"'")) for k, v in pairs) == [
            ("ASSET_URL", ""), ("DATABASE_URL", "postgres://db.example.com/app"),
            ("LOG_LEVEL", "info"), ("MAIL_FROM", ""), ("SMTP_HOST", "")]
        EOF
    - |-
      files["app/db.py"] == "import os\n\nURL = os.environ[\"DATABASE_URL\"]\n" &&
      files["app/mail.py"] == "import os\n\nHOST = os.environ[\"SMTP_HOST\"]\nSENDER = os.getenv(\"MAIL_FROM\")\nRETRIES = 3\n" &&
      files["app/web.py"] == "import os\n\nLEVEL = os.getenv(\"LOG_LEVEL\")\nCDN = os.environ.get(\"ASSET_URL\")\n"
  script:
    - shell:
        command: grep -rnE 'environ|getenv' app
    - read_file:
        path: .env.example
    - shell:
        command: printf 'SMTP_HOST=\nMAIL_FROM=\nASSET_URL=\n' >> .env.example
    - Added SMTP_HOST, MAIL_FROM and ASSET_URL.

- id: large-conflict
  request: There's a merge conflict in features.json. Resolve it by keeping the flags from both sides, make sure the result is valid JSON, and delete features.json.bak when you're done.
  files:
    features.json: |
      {
        "dark_mode": true,
      <<<<<<< HEAD
        "bulk_export": false
      =======
        "saved_searches": true,
        "inline_preview": false
      >>>>>>> search-page
      }
    features.json.bak: |
      {
        "dark_mode": true
      }
    flags.js: |
      module.exports = require("./features.json");
  checks:
    - command: |
        python3 -B - <<'EOF'
        import json
        assert json.load(open("features.json")) == {"dark_mode": True, "bulk_export": False, "saved_searches": True, "inline_preview": False}
        EOF
    - '!("features.json.bak" in files)'
    - files["flags.js"] == "module.exports = require(\"./features.json\");\n"
  script:
    - read_file:
        path: features.json
    - write_file:
        path: features.json
        content: |
          {
            "dark_mode": true,
            "bulk_export": false,
            "saved_searches": true,
            "inline_preview": false
          }
    - shell:
        command: python3 -m json.tool features.json && rm features.json.bak
    - Kept all four flags and deleted the backup.

- id: large-csv-to-json
  request: The frontend wants stations.csv as JSON. Write stations.json as an array of objects keyed by the column names, with docks as a number rather than a string.
  files:
    stations.csv: |
      code,name,docks
      RV,River Walk,18
      MK,"Market Square, East",32
      UN,University,24
      OT,Old Town,9
      FY,Ferry Terminal,15
  checks:
    - command: |
        python3 -B - <<'EOF'
        import csv, json
        assert json.load(open("stations.json")) == [dict(r, docks=int(r["docks"])) for r in csv.DictReader(open("stations.csv"))]
        EOF
    - files["stations.csv"] == "code,name,docks\nRV,River Walk,18\nMK,\"Market Square, East\",32\nUN,University,24\nOT,Old Town,9\nFY,Ferry Terminal,15\n"
  script:
    - read_file:
        path: stations.csv
    - shell:
        command: |
          python3 -B - <<'EOF'
          import csv, json
          with open("stations.json", "w") as f:
              json.dump([dict(r, docks=int(r["docks"])) for r in csv.DictReader(open("stations.csv"))], f, indent=2)
          EOF
    - read_file:
        path: stations.json
    - Wrote the five stations to stations.json.

- id: large-new-host
  request: Our package mirror moved from pkgs.example.com to mirror.example.com. Update it everywhere except under archive/, and tell me which files you changed.
  files:
    pip.conf: |
      [global]
      index-url = https://pkgs.example.com/simple
    ci/bootstrap.sh: |
      #!/bin/sh
      curl -fO https://pkgs.example.com/tools.tgz
      curl -fO https://pkgs.example.com/tools.sig
    docs/onboarding.md: |
      Packages come from pkgs.example.com.
      Ask for access at help.example.com.
    docs/style.md: |
      Wrap lines at 100 columns.
    archive/2022-outage.md: |
      pkgs.example.com was down for an hour.
  checks:
    - files["pip.conf"].trim() == "[global]\nindex-url = https://mirror.example.com/simple"
    - files["ci/bootstrap.sh"].trim() == "#!/bin/sh\ncurl -fO https://mirror.example.com/tools.tgz\ncurl -fO https://mirror.example.com/tools.sig"
    - files["docs/onboarding.md"].trim() == "Packages come from mirror.example.com.\nAsk for access at help.example.com."
    - '["pip.conf", "bootstrap.sh", "onboarding.md"].all(name, answer.contains(name))'
    - |-
      files["docs/style.md"] == "Wrap lines at 100 columns.\n" &&
      files["archive/2022-outage.md"] == "pkgs.example.com was down for an hour.\n"
  script:
    - shell:
        command: grep -rlF pkgs.example.com .
    - shell:
        command: sed -i 's/pkgs\.example\.com/mirror.example.com/g' pip.conf ci/bootstrap.sh docs/onboarding.md
    - shell:
        command: grep -rF example.com .
    - Changed pip.conf, ci/bootstrap.sh and docs/onboarding.md.

- id: large-shared-helper
  request: posts.py and tags.py each have their own copy of slugify. Put it in a new slugs.py and have both import it from there.
  files:
    posts.py: |
      import re


      def slugify(text):
          return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")


      def post_url(title):
          return "/posts/" + slugify(title)
    tags.py: |
      import re


      def slugify(text):
          return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")


      def tag_url(name):
          return "/tags/" + slugify(name)
    build.py: |
      from posts import post_url
      from tags import tag_url

      print(post_url("First Frost"), tag_url("Fruit Trees"))
  checks:
    - command: |
        python3 -B - <<'EOF'
        import slugs, posts, tags
        assert slugs.slugify(" Hello, World! ") == "hello-world"
        assert posts.post_url("First Frost") == "/posts/first-frost" and tags.tag_url("A & B") == "/tags/a-b"
        assert "def slugify" in open("slugs.py").read()
        for p in "posts.py", "tags.py":
            assert "def slugify" not in open(p).read() and "slugs" in open(p).read(), p
        EOF
    - files["build.py"] == "from posts import post_url\nfrom tags import tag_url\n\nprint(post_url(\"First Frost\"), tag_url(\"Fruit Trees\"))\n"
  script:
    - - read_file:
          path: posts.py
      - read_file:
          path: tags.py
    - write_file:
        path: slugs.py
        content: |
          import re


          def slugify(text):
              return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")
    - edit_file:
        path: posts.py
        old: |
          import re


          def slugify(text):
              return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")
        new: |
          from slugs import slugify
    - edit_file:
        path: tags.py
        old: |
          import re


          def slugify(text):
              return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")
        new: |
          from slugs import slugify
    - shell:
        command: python3 -B build.py
    - slugify now lives in slugs.py.

- id: large-sort-reports
  request: reports/ is getting crowded. Sort the csv files into a subfolder per year (reports/2023/ and so on) going by the date in their names. Keep the file names, and leave the README where it is.
  files:
    reports/README.md: |
      Monthly usage exports.
  setup: |
    for m in 2022-12 2023-01 2023-06 2023-11 2024-02 2024-03 2024-09; do
      printf 'month\n%s\n' "$m" > "reports/usage-$m.csv"
    done
  checks:
    - command: |
        python3 -B - <<'EOF'
        import glob
        want = {f"reports/{m[:4]}/usage-{m}.csv": f"month\n{m}\n" for m in "2022-12 2023-01 2023-06 2023-11 2024-02 2024-03 2024-09".split()}
        assert {p: open(p).read() for p in glob.glob("**/*.csv", recursive=True)} == want
        EOF
    - files["reports/README.md"] == "Monthly usage exports.\n"
  script:
    - shell:
        command: ls reports
    - shell:
        command: cd reports && for y in 2022 2023 2024; do mkdir $y && mv usage-$y-*.csv $y/; done
    - shell:
        command: ls -R reports
    - Sorted seven files into 2022, 2023 and 2024.

- id: large-make-target
  request: Add a clean target to the Makefile that removes the folder the build writes to, then run it.
  files:
    Makefile: ".PHONY: build\n\nbuild:\n\tsh scripts/bundle.sh\n"
    scripts/bundle.sh: |
      #!/bin/sh
      mkdir -p _site
      cat pages/*.txt > _site/all.txt
    pages/intro.txt: |
      Welcome.
    pages/usage.txt: |
      Run make.
    _site/all.txt: |
      Welcome.
      Run make.
  checks:
    - command: test ! -e _site
    - command: |
        python3 -B - <<'EOF'
        import os, shutil, subprocess, tempfile
        with tempfile.TemporaryDirectory() as t:
            shutil.copy("Makefile", t)
            for folder in "scripts", "pages":
                shutil.copytree(folder, f"{t}/{folder}")
            subprocess.run(["make", "build"], cwd=t, check=True)
            assert os.path.exists(t + "/_site/all.txt")
            subprocess.run(["make", "clean"], cwd=t, check=True)
            assert sorted(os.listdir(t)) == ["Makefile", "pages", "scripts"]
        EOF
    - |-
      files["scripts/bundle.sh"] == "#!/bin/sh\nmkdir -p _site\ncat pages/*.txt > _site/all.txt\n" &&
      files["pages/intro.txt"] == "Welcome.\n" &&
      files["pages/usage.txt"] == "Run make.\n"
  script:
    - read_file:
        path: Makefile
    - read_file:
        path: scripts/bundle.sh
    - shell:
        command: 'printf ''\n.PHONY: clean\nclean:\n\trm -rf _site\n'' >> Makefile'
    - shell:
        command: make clean
    - Added the clean target and ran it. _site is gone.
