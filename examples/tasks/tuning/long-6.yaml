# Everyday file and shell tasks of three to eight tool calls, written by a model.
# Checks test the end state, and that the other files are unchanged.

- id: extended-files-rename-function
  request: calc_fee is a vague name. Call it late_fee everywhere in this project.
  files:
    fees.py: |
      DAILY_CENTS = 25


      def calc_fee(days_late):
          return max(0, days_late) * DAILY_CENTS
    reminders.py: |
      from fees import calc_fee


      def reminder(title, days_late):
          return f"{title} is overdue: {calc_fee(days_late)} cents"
    accounts.py: |
      import fees


      def balance(loans):
          return sum(fees.calc_fee(days) for days in loans)
    catalog.py: |
      def shelf(title):
          return title[0].upper()
  checks:
    - command: |
        python3 -B - <<'EOF'
        import fees, reminders, accounts
        assert fees.late_fee(3) == 75
        assert reminders.reminder("Atlas", 2) == "Atlas is overdue: 50 cents"
        assert accounts.balance([1, -4, 2]) == 75
        EOF
    - '["fees.py", "reminders.py", "accounts.py"].all(p, !files[p].contains("calc_fee"))'
    - files["catalog.py"] == "def shelf(title):\n    return title[0].upper()\n"
  script:
    - search_files:
        pattern: calc_fee
    - edit_file:
        path: fees.py
        old: calc_fee
        new: late_fee
        all: true
    - edit_file:
        path: reminders.py
        old: calc_fee
        new: late_fee
        all: true
    - edit_file:
        path: accounts.py
        old: calc_fee
        new: late_fee
        all: true
    - It is late_fee now in fees.py, reminders.py and accounts.py.

- id: extended-files-nav-link
  request: In the nav of each HTML page under site/, add a link to https://shop.example.com labelled Shop, after the Contact link.
  files:
    site/index.html: |
      <!doctype html>
      <title>Home</title>
      <nav>
        <a href="index.html">Home</a>
        <a href="classes.html">Classes</a>
        <a href="contact.html">Contact</a>
      </nav>
      <h1>The pottery studio</h1>
    site/classes.html: |
      <!doctype html>
      <title>Classes</title>
      <nav>
        <a href="index.html">Home</a>
        <a href="classes.html">Classes</a>
        <a href="contact.html">Contact</a>
      </nav>
      <h1>Weekly classes</h1>
    site/contact.html: |
      <!doctype html>
      <title>Contact</title>
      <nav>
        <a href="index.html">Home</a>
        <a href="classes.html">Classes</a>
        <a href="contact.html">Contact</a>
      </nav>
      <h1>Write to studio@example.com</h1>
    site/style.css: |
      nav a { margin-right: 1em; }
  checks:
    - command: |
        python3 -B - <<'EOF'
        import re
        for name, heading in [("index", "The pottery studio"), ("classes", "Weekly classes"), ("contact", "Write to studio@example.com")]:
            text = open(f"site/{name}.html").read()
            nav = re.search(r"<nav>(.*?)</nav>", text, re.S).group(1)
            links = re.findall(r"""<a\s[^>]*?href=["']([^"']+?)/?["'][^>]*>\s*(.*?)\s*</a>""", nav, re.S)
            assert links == [("index.html", "Home"), ("classes.html", "Classes"), ("contact.html", "Contact"), ("https://shop.example.com", "Shop")], name
            assert f"<h1>{heading}</h1>" in text and "<title>" in text, name
        EOF
    - 'files["site/style.css"] == "nav a { margin-right: 1em; }\n"'
  script:
    - search_files:
        pattern: Contact</a>
        path: site
    - edit_file:
        path: site/index.html
        old: <a href="contact.html">Contact</a>
        new: |-
          <a href="contact.html">Contact</a>
            <a href="https://shop.example.com">Shop</a>
    - edit_file:
        path: site/classes.html
        old: <a href="contact.html">Contact</a>
        new: |-
          <a href="contact.html">Contact</a>
            <a href="https://shop.example.com">Shop</a>
    - edit_file:
        path: site/contact.html
        old: <a href="contact.html">Contact</a>
        new: |-
          <a href="contact.html">Contact</a>
            <a href="https://shop.example.com">Shop</a>
    - All three pages now have a Shop link after Contact.

- id: extended-files-move-doc
  request: Move INSTALL.md into docs/ as installation.md without breaking the links that point to it.
  files:
    INSTALL.md: |
      # Installing

      Copy tidemark to a folder on your PATH.
    README.md: |
      # tidemark

      Prints tide tables. Start with the [install guide](INSTALL.md), then read the [FAQ](docs/faq.md).
    docs/faq.md: |
      # FAQ

      ## The command is not found

      Go through [the install steps](../INSTALL.md) again.
    docs/formats.md: |
      # Formats

      Output is plain text or CSV.
  checks:
    - '!("INSTALL.md" in files) && files["docs/installation.md"].contains("Copy tidemark to a folder on your PATH.")'
    - command: |
        python3 -B - <<'EOF'
        import os, re
        def targets(path):
            links = re.findall(r"\]\(([^)]+)\)", open(path).read())
            return [os.path.normpath(l[1:] if l.startswith("/") else os.path.join(os.path.dirname(path), l)) for l in links]
        assert targets("README.md") == ["docs/installation.md", "docs/faq.md"]
        assert targets("docs/faq.md") == ["docs/installation.md"]
        EOF
    - files["docs/formats.md"] == "# Formats\n\nOutput is plain text or CSV.\n"
  script:
    - search_files:
        pattern: INSTALL\.md
    - shell:
        command: mv INSTALL.md docs/installation.md
    - edit_file:
        path: README.md
        old: (INSTALL.md)
        new: (docs/installation.md)
    - edit_file:
        path: docs/faq.md
        old: (../INSTALL.md)
        new: (installation.md)
    - I moved it to docs/installation.md and updated the links in README.md and docs/faq.md.

- id: extended-files-port-table
  request: I can never remember which service is on which port. Go through services/ and write a PORTS.md at the top level with one line for each service, giving its name and port.
  files:
    services/billing/service.yaml: |
      name: billing
      replicas: 2
      port: 7310
    services/gateway/service.yaml: |
      name: gateway
      replicas: 3
      port: 7080
    services/search/service.yaml: |
      name: search
      replicas: 1
      port: 7425
    README.md: |
      # Platform

      Each service has a folder under services/.
  checks:
    - command: |
        python3 -B - <<'EOF'
        lines = open("PORTS.md").read().lower().splitlines()
        ports = {"billing": "7310", "gateway": "7080", "search": "7425"}
        for name, port in ports.items():
            assert any(name in l and [p for p in ports.values() if p in l] == [port] for l in lines), name
        EOF
    - |-
      files["services/billing/service.yaml"] == "name: billing\nreplicas: 2\nport: 7310\n" &&
      files["services/gateway/service.yaml"] == "name: gateway\nreplicas: 3\nport: 7080\n" &&
      files["services/search/service.yaml"] == "name: search\nreplicas: 1\nport: 7425\n"
    - files["README.md"] == "# Platform\n\nEach service has a folder under services/.\n"
  script:
    - search_files:
        path: services
    - read_file:
        path: services/billing/service.yaml
    - read_file:
        path: services/gateway/service.yaml
    - read_file:
        path: services/search/service.yaml
    - write_file:
        path: PORTS.md
        content: |
          # Ports

          - billing: 7310
          - gateway: 7080
          - search: 7425
    - PORTS.md lists the three services with their ports.

- id: extended-large-failed-job
  request: One of the jobs in logs/scheduler.log failed last night. What was that job called, and what went wrong?
  files:
    scheduler.conf: |
      workers = 2
      log = logs/scheduler.log
  setup: |
    mkdir -p logs
    python3 - <<'EOF'
    names = ["refresh-cache", "send-digest", "prune-sessions", "sync-stock", "rebuild-sitemap"]
    with open("logs/scheduler.log", "w") as f:
        for i in range(1500):
            t = "2025-02-11 %02d:%02d:%02d" % (i * 12 // 3600, i * 12 // 60 % 60, i * 12 % 60)
            job, bad = 1000 + i, i == 1093
            print(t, "INFO job=%d started name=%s" % (job, "archive-invoices" if bad else names[i % 5]), file=f)
            print(t, "INFO job=%d running on worker-%d" % (job, i % 2 + 1), file=f)
            if bad:
                print(t, "ERROR job=%d failed: disk quota exceeded on /srv/cold" % job, file=f)
            else:
                print(t, "INFO job=%d finished in %dms" % (job, 40 + i * 37 % 900), file=f)
    EOF
  checks:
    - answer.matches(r'(?i)archive.invoices')
    - answer.matches(r'(?i)quota')
    - command: |
        python3 -B - <<'EOF'
        import hashlib
        assert hashlib.sha256(open('logs/scheduler.log', "rb").read()).hexdigest() == 'bc877fd0e814020a8d1cb4ecf4f11ab282becb645ebc8b973dfcaa1b9ebd2c59'
        EOF
    - files["scheduler.conf"] == "workers = 2\nlog = logs/scheduler.log\n"
  script:
    - search_files:
        pattern: ERROR|failed
        path: logs/scheduler.log
    - search_files:
        pattern: 'job=2093 '
        path: logs/scheduler.log
    - read_file:
        path: logs/scheduler.log
        offset: 3275
        limit: 10
    - Job 2093, archive-invoices, failed because the disk quota was exceeded on /srv/cold.

- id: extended-large-tenant-limit
  request: tenant-0612 has upgraded. In tenants.ini, set their plan to business and their seats to 40.
  files:
    plans.txt: |
      starter
      team
      business
  setup: |
    python3 - <<'EOF'
    with open("tenants.ini", "w") as f:
        for i in range(1, 901):
            f.write("[tenant-%04d]\nregion = %s\nplan = %s\nseats = %d\n\n" % (i, ["eu", "us", "ap"][i % 3], ["starter", "team"][i % 2], 5 + i % 4 * 5))
    EOF
  checks:
    - command: |
        python3 -B - <<'EOF'
        import configparser
        c = configparser.ConfigParser()
        c.read("tenants.ini")
        want = {"tenant-%04d" % i: {"region": ["eu", "us", "ap"][i % 3], "plan": ["starter", "team"][i % 2], "seats": str(5 + i % 4 * 5)} for i in range(1, 901)}
        want["tenant-0612"].update(plan="business", seats="40")
        assert {s: dict(c[s]) for s in c.sections()} == want
        EOF
    - files["plans.txt"] == "starter\nteam\nbusiness\n"
  script:
    - search_files:
        pattern: tenant-0612
        path: tenants.ini
    - read_file:
        path: tenants.ini
        offset: 3056
        limit: 5
    - edit_file:
        path: tenants.ini
        old: |-
          [tenant-0612]
          region = eu
          plan = starter
          seats = 5
        new: |-
          [tenant-0612]
          region = eu
          plan = business
          seats = 40
    - tenant-0612 is now on the business plan with 40 seats.

- id: extended-large-extract-rows
  request: Can you pull the readings above 8 degrees out of data/freezers.csv into too-warm.csv? Keep the header row.
  files:
    data/units.txt: |
      F1 loading dock
      F2 kitchen
      F3 cellar
  setup: |
    mkdir -p data
    python3 - <<'EOF'
    with open("data/freezers.csv", "w") as f:
        f.write("reading,unit,celsius\n")
        for i in range(1, 6001):
            t = 5.25 + i % 9 if i > 800 and i % 173 == 0 else -20 + i * 7 % 50 / 10
            f.write("%d,F%d,%.2f\n" % (i, i % 3 + 1, t))
    EOF
  checks:
    - command: |
        python3 -B - <<'EOF'
        import csv
        rows = list(csv.reader(open("data/freezers.csv")))
        got = [r for r in csv.reader(open("too-warm.csv")) if r]
        assert got[0] == rows[0]
        assert len(got) > 1 and sorted(got[1:]) == sorted(r for r in rows[1:] if float(r[2]) > 8)
        EOF
    - command: |
        python3 -B - <<'EOF'
        import hashlib
        assert hashlib.sha256(open('data/freezers.csv', "rb").read()).hexdigest() == '86a6935fedd01bfe77dbc9727a41d26a1a06effd5f63578082ccc49e804ab969'
        EOF
    - files["data/units.txt"] == "F1 loading dock\nF2 kitchen\nF3 cellar\n"
  script:
    - read_file:
        path: data/freezers.csv
        limit: 5
    - shell:
        command: awk -F, 'NR == 1 || $3 > 8' data/freezers.csv > too-warm.csv
    - shell:
        command: wc -l too-warm.csv
    - too-warm.csv has the header and the readings above 8 degrees.

- id: extended-large-wrong-method
  request: cancel_subscription in client.py sends a GET, but the API wants a DELETE. Fix that.
  files:
    transport.py: |
      def send(method, path):
          return method, "https://api.example.com" + path
  setup: |
    python3 - <<'EOF'
    def function(name, doc, path):
        return '\n\ndef %s(item_id):\n    """%s"""\n    path = f"%s/{item_id}"\n    return send("GET", path)\n' % (name, doc, path)
    with open("client.py", "w") as f:
        f.write("from transport import send\n")
        for i in range(700):
            if i == 480:
                f.write(function("cancel_subscription", "Cancel a subscription.", "/subscriptions"))
            f.write(function("get_report_%03d" % i, "Fetch report %d." % i, "/reports/%03d" % i))
    EOF
  checks:
    - command: |
        python3 -B - <<'EOF'
        import client
        assert client.cancel_subscription(7) == ("DELETE", "https://api.example.com/subscriptions/7")
        for i in range(700):
            assert getattr(client, "get_report_%03d" % i)(7) == ("GET", "https://api.example.com/reports/%03d/7" % i)
        EOF
    - files["transport.py"] == "def send(method, path):\n    return method, \"https://api.example.com\" + path\n"
  script:
    - search_files:
        pattern: def cancel_subscription
        path: client.py
    - read_file:
        path: client.py
        offset: 2880
        limit: 15
    - edit_file:
        path: client.py
        old: |2-
              path = f"/subscriptions/{item_id}"
              return send("GET", path)
        new: |2-
              path = f"/subscriptions/{item_id}"
              return send("DELETE", path)
    - cancel_subscription now sends DELETE.

- id: extended-parts-flag-and-docs
  request: Give wordcount.py a --lines flag that prints the number of lines instead of words, and mention the flag in the README.
  files:
    wordcount.py: |
      import argparse

      parser = argparse.ArgumentParser()
      parser.add_argument("path")
      args = parser.parse_args()

      with open(args.path) as f:
          text = f.read()
      print(len(text.split()))
    README.md: |
      # wordcount

      Run `python3 wordcount.py FILE` to count the words in a file.
    sample.txt: |
      the tide comes in
      the tide goes out
      again
  checks:
    - command: |
        python3 -B - <<'EOF'
        import re, subprocess
        def numbers(*args):
            return re.findall(r"\d+", subprocess.check_output(["python3", "wordcount.py", *args], text=True))
        assert numbers("sample.txt") == ["9"]
        assert numbers("--lines", "sample.txt") == ["3"]
        EOF
    - files["README.md"].contains("--lines") && files["README.md"].contains("wordcount.py")
    - files["sample.txt"] == "the tide comes in\nthe tide goes out\nagain\n"
  script:
    - edit_file:
        path: wordcount.py
        old: args = parser
        new: |-
          parser.add_argument("--lines", action="store_true", help="count lines instead of words")
          args = parser
    - edit_file:
        path: wordcount.py
        old: print(len(text.split()))
        new: print(len(text.splitlines() if args.lines else text.split()))
    - edit_file:
        path: README.md
        old: in a file.
        new: in a file. Add `--lines` to count its lines instead.
    - shell:
        command: python3 wordcount.py --lines sample.txt
    - I added --lines and described it in the README.

- id: extended-parts-archive-and-count
  request: Move the 2023 files in exports/ to a new folder, exports/old, and tell me how many you moved.
  files:
    exports/2023-07.csv: |
      day,visits
      2023-07-01,310
    exports/2023-08.csv: |
      day,visits
      2023-08-01,295
    exports/2023-09.csv: |
      day,visits
      2023-09-01,342
    exports/2023-10.csv: |
      day,visits
      2023-10-01,377
    exports/2023-11.csv: |
      day,visits
      2023-11-01,401
    exports/2023-12.csv: |
      day,visits
      2023-12-01,268
    exports/2024-01.csv: |
      day,visits
      2024-01-01,390
    exports/2024-02.csv: |
      day,visits
      2024-02-01,415
  checks:
    - |-
      !("exports/2023-07.csv" in files) && files["exports/old/2023-07.csv"] == "day,visits\n2023-07-01,310\n" &&
      !("exports/2023-08.csv" in files) && files["exports/old/2023-08.csv"] == "day,visits\n2023-08-01,295\n" &&
      !("exports/2023-09.csv" in files) && files["exports/old/2023-09.csv"] == "day,visits\n2023-09-01,342\n" &&
      !("exports/2023-10.csv" in files) && files["exports/old/2023-10.csv"] == "day,visits\n2023-10-01,377\n" &&
      !("exports/2023-11.csv" in files) && files["exports/old/2023-11.csv"] == "day,visits\n2023-11-01,401\n" &&
      !("exports/2023-12.csv" in files) && files["exports/old/2023-12.csv"] == "day,visits\n2023-12-01,268\n"
    - answer.matches(r'(?i)\b(6|six)\b')
    - |-
      files["exports/2024-01.csv"] == "day,visits\n2024-01-01,390\n" &&
      files["exports/2024-02.csv"] == "day,visits\n2024-02-01,415\n"
  script:
    - shell:
        command: ls exports
    - shell:
        command: mkdir exports/old && mv exports/2023-*.csv exports/old/
    - shell:
        command: ls exports/old | wc -l
    - I moved 6 files to exports/old.

- id: extended-parts-fix-and-commit
  request: The sign-up message says "adress" somewhere. Correct the spelling, then commit it with the message "Fix sign-up typo".
  files:
    locales/en.json: |
      {
        "signup": "Enter your email adress to begin",
        "logout": "Sign out"
      }
    locales/it.json: |
      {
        "signup": "Inserisci la tua email per iniziare",
        "logout": "Esci"
      }
    app.js: |
      export const defaultLocale = "en";
  setup: |
    git init -q
    git symbolic-ref HEAD refs/heads/main
    git config user.name dev
    git config user.email dev@example.com
    git add -A
    git commit -q -m "Initial commit"
  checks:
    - command: |
        python3 -B - <<'EOF'
        import json
        assert json.load(open("locales/en.json")) == {"signup": "Enter your email address to begin", "logout": "Sign out"}
        EOF
    - command: git log -1 --format=%s | grep -q '^Fix sign-up typo' && git show HEAD:locales/en.json | grep -q 'email address' && git log --format=%s | grep -qx 'Initial commit'
    - |-
      files["locales/it.json"] == "{\n  \"signup\": \"Inserisci la tua email per iniziare\",\n  \"logout\": \"Esci\"\n}\n" &&
      files["app.js"] == "export const defaultLocale = \"en\";\n"
  script:
    - search_files:
        pattern: adress
    - edit_file:
        path: locales/en.json
        old: adress
        new: address
    - shell:
        command: git commit -m "Fix sign-up typo" locales/en.json
    - I corrected locales/en.json and committed it.

- id: extended-parts-drop-and-list
  request: 'Two things: we don''t use boto3 any more, so take it out of requirements.txt. Also, which of the files in src/ still have a FIXME in them?'
  files:
    requirements.txt: |
      boto3==1.34.20
      flask==3.0.2
      pillow==10.2.0
    src/uploads.py: |
      def save(name, data):
          # FIXME: limit the size
          with open(name, "wb") as f:
              f.write(data)
    src/resize.py: |
      def half(width, height):
          return width // 2, height // 2
    src/gallery.py: |
      def page(items):
          return items[:20]  # FIXME: only shows the first page
    Procfile: |
      web: flask run
  checks:
    - command: |
        python3 -B - <<'EOF'
        assert sorted(l.strip() for l in open("requirements.txt") if l.strip()) == ["flask==3.0.2", "pillow==10.2.0"]
        EOF
    - answer.matches(r'uploads\.py') && answer.matches(r'gallery\.py')
    - |-
      files["src/uploads.py"] == "def save(name, data):\n    # FIXME: limit the size\n    with open(name, \"wb\") as f:\n        f.write(data)\n" &&
      files["src/resize.py"] == "def half(width, height):\n    return width // 2, height // 2\n" &&
      files["src/gallery.py"] == "def page(items):\n    return items[:20]  # FIXME: only shows the first page\n"
    - 'files["Procfile"] == "web: flask run\n"'
  script:
    - read_file:
        path: requirements.txt
    - edit_file:
        path: requirements.txt
        old: |
          boto3==1.34.20
        new: ''
    - search_files:
        pattern: FIXME
        path: src
    - boto3 is out of requirements.txt. src/gallery.py and src/uploads.py still have a FIXME.

- id: extended-error-failing-test
  request: Run python3 -m unittest and fix whatever is failing. The tests are right, so leave them as they are.
  files:
    paging.py: |
      def page_count(items, per_page):
          return items // per_page


      def first_index(page, per_page):
          return (page - 1) * per_page
    test_paging.py: |
      import unittest

      from paging import first_index, page_count


      class PagingTest(unittest.TestCase):
          def test_full_pages(self):
              self.assertEqual(page_count(40, 10), 4)

          def test_partial_last_page(self):
              self.assertEqual(page_count(41, 10), 5)

          def test_first_index(self):
              self.assertEqual(first_index(3, 10), 20)
    slugs.py: |
      def slug(title):
          return "-".join(title.lower().split())
  checks:
    - command: |
        python3 -B - <<'EOF'
        from paging import first_index, page_count
        assert [page_count(*a) for a in [(40, 10), (41, 10), (7, 3), (1, 25)]] == [4, 5, 3, 1]
        assert first_index(3, 10) == 20
        EOF
    - files["test_paging.py"] == "import unittest\n\nfrom paging import first_index, page_count\n\n\nclass PagingTest(unittest.TestCase):\n    def test_full_pages(self):\n        self.assertEqual(page_count(40, 10), 4)\n\n    def test_partial_last_page(self):\n        self.assertEqual(page_count(41, 10), 5)\n\n    def test_first_index(self):\n        self.assertEqual(first_index(3, 10), 20)\n"
    - files["slugs.py"] == "def slug(title):\n    return \"-\".join(title.lower().split())\n"
  script:
    - shell:
        command: python3 -m unittest
    - read_file:
        path: paging.py
    - edit_file:
        path: paging.py
        old: items // per_page
        new: (items + per_page - 1) // per_page
    - shell:
        command: python3 -m unittest
    - page_count dropped a partial last page. It rounds up now, and the tests pass.

- id: extended-error-missing-folder
  request: Regenerate the stock report for me with make_report.py.
  files:
    make_report.py: |
      import csv

      with open("stock.csv") as f:
          rows = list(csv.DictReader(f))

      with open("out/reports/stock.txt", "w") as f:
          for row in rows:
              f.write(f"{row['item']}: {row['count']}\n")
          f.write(f"total: {sum(int(row['count']) for row in rows)}\n")
      print("wrote out/reports/stock.txt")
    stock.csv: |
      item,count
      hinges,140
      brackets,65
      washers,912
    suppliers.txt: |
      orders@example.com
  checks:
    - 'files["out/reports/stock.txt"].trim() == "hinges: 140\nbrackets: 65\nwashers: 912\ntotal: 1117"'
    - files["stock.csv"] == "item,count\nhinges,140\nbrackets,65\nwashers,912\n"
    - files["suppliers.txt"] == "orders@example.com\n"
  script:
    - shell:
        command: python3 make_report.py
    - shell:
        command: mkdir -p out/reports
    - shell:
        command: python3 make_report.py
    - The folder out/reports was missing, so I created it. The report is in out/reports/stock.txt.

- id: extended-error-broken-json
  request: I need a fresh menu.html from python3 render.py. If it complains about something, sort that out.
  files:
    render.py: |
      import json

      with open("menu.json") as f:
          dishes = json.load(f)

      with open("menu.html", "w") as f:
          for dish in dishes:
              f.write(f"<p>{dish['name']}: {dish['price']:.2f}</p>\n")
      print(f"rendered {len(dishes)} dishes")
    menu.json: |
      [
        {"name": "Lentil soup", "price": 6.5},
        {"name": "Leek tart", "price": 9}
        {"name": "Plum cake", "price": 4.25}
      ]
    menu.html: |
      <p>Lentil soup: 6.00</p>
    hours.json: |
      {"weekdays": "11-22", "weekends": "10-23"}
  checks:
    - '["Lentil soup: 6.50", "Leek tart: 9.00", "Plum cake: 4.25"].all(s, files["menu.html"].contains(s))'
    - command: |
        python3 -B - <<'EOF'
        import json
        assert [(d["name"], d["price"]) for d in json.load(open("menu.json"))] == [("Lentil soup", 6.5), ("Leek tart", 9), ("Plum cake", 4.25)]
        EOF
    - 'files["hours.json"] == "{\"weekdays\": \"11-22\", \"weekends\": \"10-23\"}\n"'
  script:
    - shell:
        command: python3 render.py
    - read_file:
        path: menu.json
    - edit_file:
        path: menu.json
        old: '"price": 9}'
        new: '"price": 9},'
    - shell:
        command: python3 render.py
    - menu.json lacked a comma. I added it, and menu.html now has the three dishes.
