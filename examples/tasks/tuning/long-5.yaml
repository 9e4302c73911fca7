# Everyday file and shell tasks of three to eight tool calls, written by a model.
# Checks test the end state, and that the other files are unchanged.

# Several files

- id: work-rename-function
  request: Rename calc_total to order_total everywhere in the Python code, including the imports and the test.
  files:
    shop/__init__.py: |
      """A small shop."""
    shop/pricing.py: |
      def calc_total(items):
          return sum(price * qty for price, qty in items)
    shop/checkout.py: |
      from shop.pricing import calc_total


      def receipt(items):
          return f"Total: {calc_total(items):.2f}"
    shop/shipping.py: |
      def calc_total_weight(parcels):
          return sum(parcels)
    test_pricing.py: |
      import unittest

      from shop import pricing


      class PricingTest(unittest.TestCase):
          def test_sum(self):
              self.assertEqual(pricing.calc_total([(2, 3), (4, 1)]), 10)
    README.md: |
      # shop

      Run the tests with `python3 -m unittest`.
  checks:
    - command: '! grep -w calc_total shop/*.py test_pricing.py'
    - files["test_pricing.py"].contains("order_total(")
    - command: |
        python3 -B - <<'PY'
        from shop.checkout import receipt
        from shop.pricing import order_total
        assert order_total([(5, 2)]) == 10 and receipt([(5, 2)]) == "Total: 10.00"
        PY
    - command: python3 -B -m unittest -q test_pricing
    - |-
      files["shop/__init__.py"] == "\"\"\"A small shop.\"\"\"\n" &&
      files["shop/shipping.py"] == "def calc_total_weight(parcels):\n    return sum(parcels)\n" &&
      files["README.md"] == "# shop\n\nRun the tests with `python3 -m unittest`.\n"
  script:
    - search_files:
        pattern: calc_total
    - shell:
        command: sed -i 's/\bcalc_total\b/order_total/g' shop/pricing.py shop/checkout.py test_pricing.py
    - shell:
        command: python3 -B -m unittest
    - Renamed calc_total to order_total in shop/pricing.py, shop/checkout.py and test_pricing.py. The test passes.

- id: work-licence-header
  request: Some of the Go files under pkg/ are missing the SPDX line that main.go starts with. Add it at the top of those.
  files:
    main.go: |
      // SPDX-License-Identifier: MIT

      package main

      func main() {}
    go.mod: |
      module example.com/relay

      go 1.22
    pkg/queue/queue.go: |
      package queue

      type Queue struct{ items []string }
    pkg/queue/limit.go: |
      // SPDX-License-Identifier: MIT

      package queue

      const Limit = 64
    pkg/retry/retry.go: |
      package retry

      const Attempts = 3
    pkg/store/store.go: |
      package store

      type Store map[string]string
    pkg/store/README.md: |
      An in-memory store.
  checks:
    - command: |
        python3 -B - <<'PY'
        for path, body in {
            "pkg/queue/queue.go": "package queue\n\ntype Queue struct{ items []string }",
            "pkg/retry/retry.go": "package retry\n\nconst Attempts = 3",
            "pkg/store/store.go": "package store\n\ntype Store map[string]string",
        }.items():
            first, rest = open(path).read().split("\n", 1)
            assert first.strip() == "// SPDX-License-Identifier: MIT" and rest.strip() == body, path
        PY
    - |-
      files["main.go"] == "// SPDX-License-Identifier: MIT\n\npackage main\n\nfunc main() {}\n" &&
      files["go.mod"] == "module example.com/relay\n\ngo 1.22\n" &&
      files["pkg/queue/limit.go"] == "// SPDX-License-Identifier: MIT\n\npackage queue\n\nconst Limit = 64\n" &&
      files["pkg/store/README.md"] == "An in-memory store.\n"
  script:
    - read_file:
        path: main.go
    - shell:
        command: grep -rL SPDX --include='*.go' pkg
    - shell:
        command: 'sed -i ''1i // SPDX-License-Identifier: MIT\n'' pkg/queue/queue.go pkg/retry/retry.go pkg/store/store.go'
    - Added the SPDX line to queue.go, retry.go and store.go. limit.go already had it.

- id: work-reports-by-year
  request: reports/ is getting crowded. Put each usage report into a subfolder for its year (reports/2023/ and so on), keeping the file names.
  files:
    reports/usage-2022-11-30.txt: |
      Usage up to 2022-11-30: 41 GB
    reports/usage-2023-03-31.txt: |
      Usage up to 2023-03-31: 57 GB
    reports/usage-2023-09-30.txt: |
      Usage up to 2023-09-30: 63 GB
    reports/usage-2024-01-31.txt: |
      Usage up to 2024-01-31: 72 GB
    reports/usage-2024-06-30.txt: |
      Usage up to 2024-06-30: 80 GB
    reports/README.md: |
      Storage usage, one file for each period.
    quota.conf: |
      limit_gb=100
  checks:
    - |-
      files["reports/2022/usage-2022-11-30.txt"] == "Usage up to 2022-11-30: 41 GB\n" &&
      files["reports/2023/usage-2023-03-31.txt"] == "Usage up to 2023-03-31: 57 GB\n" &&
      files["reports/2023/usage-2023-09-30.txt"] == "Usage up to 2023-09-30: 63 GB\n" &&
      files["reports/2024/usage-2024-01-31.txt"] == "Usage up to 2024-01-31: 72 GB\n" &&
      files["reports/2024/usage-2024-06-30.txt"] == "Usage up to 2024-06-30: 80 GB\n"
    - '!files.exists(f, f.startsWith("reports/usage-"))'
    - |-
      files["reports/README.md"] == "Storage usage, one file for each period.\n" &&
      files["quota.conf"] == "limit_gb=100\n"
  script:
    - shell:
        command: ls reports
    - shell:
        command: cd reports && for y in 2022 2023 2024; do mkdir -p $y && mv usage-$y-*.txt $y/; done
    - shell:
        command: ls -R reports
    - Moved the five reports into reports/2022, reports/2023 and reports/2024.

- id: work-strip-debug-output
  request: I left console.log calls all over src while debugging. Can you delete them? The console.error ones should stay.
  files:
    src/cart.js: |
      export function addItem(cart, item) {
        console.log("adding", item);
        cart.push(item);
        console.log(cart.length);
        return cart;
      }
    src/api/client.js: |
      export async function load(url) {
        const res = await fetch(url);
        console.log("status", res.status);
        if (!res.ok) {
          console.error("request failed", url);
        }
        return res.json();
      }
    src/ui/menu.js: |
      export function toggle(menu) {
        console.log("toggle");
        menu.open = !menu.open;
      }
    src/format.js: |
      export const money = (n) => n.toFixed(2);
    scripts/build.js: |
      console.log("Build finished");
    package.json: |
      {"name": "storefront", "type": "module"}
  checks:
    - command: test "$(cat src/cart.js | tr -d ' \n' | cksum)" = "3877317804 61"
    - command: test "$(cat src/api/client.js | tr -d ' \n' | cksum)" = "3084896236 120"
    - command: test "$(cat src/ui/menu.js | tr -d ' \n' | cksum)" = "558034957 49"
    - |-
      files["src/format.js"] == "export const money = (n) => n.toFixed(2);\n" &&
      files["scripts/build.js"] == "console.log(\"Build finished\");\n" &&
      files["package.json"] == "{\"name\": \"storefront\", \"type\": \"module\"}\n"
  script:
    - search_files:
        pattern: console\.log
        path: src
    - shell:
        command: sed -i '/console\.log(/d' src/cart.js src/api/client.js src/ui/menu.js
    - search_files:
        pattern: console\.
        path: src
    - Deleted four console.log calls from cart.js, api/client.js and ui/menu.js. The console.error call is still there.

- id: work-share-helper
  request: posts.py and tags.py each have their own copy of slugify. Move it into a new textutil.py and have both import it from there.
  files:
    posts.py: |
      def slugify(text):
          return "-".join(text.lower().split())


      def post_url(title):
          return "/posts/" + slugify(title)
    tags.py: |
      def slugify(text):
          return "-".join(text.lower().split())


      def tag_url(name):
          return "/tags/" + slugify(name)
    main.py: |
      from posts import post_url
      from tags import tag_url

      print(post_url("Hello World"), tag_url("Open Source"))
    README.md: |
      # blog

      URL helpers for the blog.
  checks:
    - '["posts.py", "tags.py"].all(f, !files[f].contains("def slugify") && files[f].contains("textutil"))'
    - command: |
        python3 -B - <<'PY'
        import posts, tags, textutil
        assert textutil.slugify("A  Big Day") == "a-big-day"
        assert posts.post_url("Hello World") == "/posts/hello-world"
        assert tags.tag_url("Open Source") == "/tags/open-source"
        PY
    - |-
      files["main.py"] == "from posts import post_url\nfrom tags import tag_url\n\nprint(post_url(\"Hello World\"), tag_url(\"Open Source\"))\n" &&
      files["README.md"] == "# blog\n\nURL helpers for the blog.\n"
  script:
    - read_file:
        path: posts.py
    - read_file:
        path: tags.py
    - write_file:
        path: textutil.py
        content: |
          def slugify(text):
              return "-".join(text.lower().split())
    - edit_file:
        path: posts.py
        old: |
          def slugify(text):
              return "-".join(text.lower().split())
        new: |
          from textutil import slugify
    - edit_file:
        path: tags.py
        old: |
          def slugify(text):
              return "-".join(text.lower().split())
        new: |
          from textutil import slugify
    - shell:
        command: python3 -B main.py
    - slugify now lives in textutil.py, and posts.py and tags.py import it.

# A large file

- id: work-slowest-request
  request: What was the slowest request in timings.log? I need the path and how long it took.
  files:
    README.md: |
      # gateway

      timings.log has one line for each request: time, method, path, status, duration.
  setup: |
    awk 'BEGIN {
      split("/api/items /api/cart /api/search /api/login /health", p, " ")
      for (i = 1; i <= 6000; i++) {
        path = p[i % 5 + 1]; ms = 12 + (i * 37) % 880
        if (i == 1730) { path = "/api/search"; ms = 9650 }
        if (i == 4412) { path = "/api/exports/ledger"; ms = 12480 }
        printf "2024-05-06T%02d:%02d:%02dZ GET %s 200 %d ms\n", 8 + int(i / 3600), int(i / 60) % 60, i % 60, path, ms
      }
    }' > timings.log
  checks:
    - answer.contains("/api/exports/ledger")
    - answer.matches("12[, ]?480|12\\.(48|5)")
    - command: test "$(cksum README.md timings.log | cksum)" = "1124696119 54"
  script:
    - read_file:
        path: timings.log
        limit: 5
    - shell:
        command: sort -k5,5nr timings.log | head -3
    - shell:
        command: grep -n ' 12480 ms' timings.log
    - The slowest was GET /api/exports/ledger, which took 12480 ms.

- id: work-lockfile-dependents
  request: we never added tinyzip ourselves. which packages in deps.lock pull it in, and what version is it locked at?
  files:
    project.toml: |
      [project]
      name = "uploader"
      dependencies = ["backup-kit", "sheet-writer"]
  setup: |
    python3 - <<'PY'
    known = {
        310: ("backup-kit", "1.4.0", '"lib-0012", "tinyzip"'),
        655: ("sheet-writer", "0.9.2", '"tinyzip"'),
        820: ("tinyzip", "3.8.14", ""),
    }
    with open("deps.lock", "w") as f:
        for i in range(1, 901):
            name, version, deps = known.get(i, (f"lib-{i:04}", f"{i % 3}.{i % 7}.{i % 10}", '"lib-0001"' if i % 4 == 0 else ""))
            f.write(f'[[package]]\nname = "{name}"\nversion = "{version}"\ndependencies = [{deps}]\n\n')
    PY
  checks:
    - answer.contains("backup-kit") && answer.contains("sheet-writer")
    - answer.contains("3.8.14")
    - command: test "$(cksum project.toml deps.lock | cksum)" = "3620408424 53"
  script:
    - read_file:
        path: deps.lock
        limit: 10
    - search_files:
        pattern: tinyzip
        path: deps.lock
    - shell:
        command: grep -B2 -A1 tinyzip deps.lock
    - backup-kit and sheet-writer depend on tinyzip, which is locked at 3.8.14.

- id: work-table-from-dump
  request: Copy the CREATE TABLE statement for invoices out of dump.sql into schema/invoices.sql. Just the definition, none of the data.
  files:
    schema/accounts.sql: |
      CREATE TABLE accounts (
        id INTEGER PRIMARY KEY,
        label TEXT NOT NULL
      );
  setup: |
    {
      cat schema/accounts.sql
      seq 2200 | sed "s/.*/INSERT INTO accounts VALUES (&, 'account-&');/"
      cat <<'SQL'

    CREATE TABLE invoices (
      id INTEGER PRIMARY KEY,
      account_id INTEGER NOT NULL,
      total_cents INTEGER NOT NULL,
      currency TEXT DEFAULT 'EUR',
      paid_on TEXT
    );
    SQL
      seq 1500 | sed "s/.*/INSERT INTO invoices VALUES (&, &, &00, 'EUR', NULL);/"
      printf '\nCREATE TABLE payments (\n  id INTEGER PRIMARY KEY,\n  invoice_id INTEGER NOT NULL\n);\n'
      seq 800 | sed 's/.*/INSERT INTO payments VALUES (&, &);/'
    } > dump.sql
  checks:
    - command: |
        python3 -B - <<'PY'
        import re
        text = re.sub(r"--.*", "", open("schema/invoices.sql").read())
        want = """CREATE TABLE invoices (id INTEGER PRIMARY KEY, account_id INTEGER NOT NULL,
          total_cents INTEGER NOT NULL, currency TEXT DEFAULT 'EUR', paid_on TEXT)"""
        assert "".join(text.split()).rstrip(";") == "".join(want.split())
        PY
    - command: test "$(cksum dump.sql schema/accounts.sql | cksum)" = "61505749 61"
  script:
    - search_files:
        pattern: CREATE TABLE
        path: dump.sql
    - shell:
        command: sed -n '/^CREATE TABLE invoices (/,/^);/p' dump.sql > schema/invoices.sql
    - read_file:
        path: schema/invoices.sql
    - Wrote the definition of invoices, with its five columns, to schema/invoices.sql.

- id: work-drop-dead-function
  request: Nothing calls send_fax any more, so please remove that function from client.py.
  files:
    app.py: |
      import client

      print(client.get_resource_12("main"))
    README.md: |
      # api-client

      One function for each endpoint.
  setup: |
    python3 - <<'PY'
    parts = ['BASE = "https://api.example.com"\n']
    for i in range(1, 701):
        parts.append(f'def get_resource_{i}(key):\n    """Fetch resource {i}."""\n    return ("GET", f"{{BASE}}/r{i}/{{key}}")\n')
        if i == 468:
            parts.append('def send_fax(number, pages):\n    """Queue a fax."""\n    if not pages:\n        raise ValueError("nothing to send")\n    return ("POST", f"{BASE}/fax/{number}")\n')
    open("client.py", "w").write("\n\n".join(parts))
    PY
  checks:
    - '!files["client.py"].contains("send_fax")'
    - command: test "$(grep -v '^[[:space:]]*$' client.py | cksum)" = "3615467303 68309"
    - |-
      files["app.py"] == "import client\n\nprint(client.get_resource_12(\"main\"))\n" &&
      files["README.md"] == "# api-client\n\nOne function for each endpoint.\n"
  script:
    - search_files:
        pattern: send_fax
    - shell:
        command: grep -n -B3 -A8 'def send_fax' client.py
    - edit_file:
        path: client.py
        old: |+
          def send_fax(number, pages):
              """Queue a fax."""
              if not pages:
                  raise ValueError("nothing to send")
              return ("POST", f"{BASE}/fax/{number}")


        new: ''
    - shell:
        command: python3 -B app.py
    - Removed send_fax from client.py. app.py still runs.

- id: work-one-device-readings
  request: Support wants all the readings from device pump-17. Pull them out of readings.csv into pump-17.csv, with the header row.
  files:
    README.md: |
      # telemetry

      readings.csv is the raw export from the plant.
  setup: |
    awk 'BEGIN {
      print "sequence,device,pressure_kpa,state"
      for (i = 1; i <= 5000; i++)
        printf "%d,pump-%d,%d,%s\n", i, (i * 7) % 40 + 1, 180 + (i * 13) % 97, (i % 9 ? "running" : "idle")
    }' > readings.csv
  checks:
    - command: |
        python3 -B - <<'PY'
        import csv
        rows = list(csv.reader(open("readings.csv")))
        want = rows[:1] + [r for r in rows if r[1] == "pump-17"]
        assert [r for r in csv.reader(open("pump-17.csv")) if r] == want
        PY
    - command: test "$(cksum README.md readings.csv | cksum)" = "2151695352 54"
  script:
    - read_file:
        path: readings.csv
        limit: 5
    - shell:
        command: awk -F, 'NR == 1 || $2 == "pump-17"' readings.csv > pump-17.csv
    - shell:
        command: wc -l pump-17.csv
    - pump-17.csv has the header and the 125 readings from pump-17.

# Two parts

- id: work-untrack-database
  request: dev.sqlite got committed by accident. Stop tracking it without deleting my copy, and add it to .gitignore.
  files:
    .gitignore: |
      __pycache__/
      *.log
    dev.sqlite: |
      local development data
    app.py: |
      DATABASE = "dev.sqlite"
    README.md: |
      # notes-app
  setup: |
    git init -q .
    git symbolic-ref HEAD refs/heads/main
    git config user.name dev
    git config user.email dev@example.com
    git add -A
    git commit -qm "Initial commit"
  checks:
    - command: tracked=$(git ls-files) && ! echo "$tracked" | grep -qx dev.sqlite
    - command: grep -q sqlite .gitignore && git check-ignore -q dev.sqlite && git check-ignore -q run.log && git check-ignore -q __pycache__/a.pyc
    - files["dev.sqlite"] == "local development data\n"
    - command: git ls-files --error-unmatch app.py README.md .gitignore
    - |-
      files["app.py"] == "DATABASE = \"dev.sqlite\"\n" &&
      files["README.md"] == "# notes-app\n"
  script:
    - shell:
        command: git rm --cached dev.sqlite
    - shell:
        command: echo dev.sqlite >> .gitignore
    - shell:
        command: git status --short
    - dev.sqlite is no longer tracked and is in .gitignore. Your copy is still there; the change is not committed yet.

- id: work-script-and-readme
  request: Add a "lint" script to package.json that runs eslint src, then list it with the other commands in the README.
  files:
    package.json: |
      {
        "name": "dashboard",
        "private": true,
        "scripts": {
          "build": "vite build",
          "test": "vitest run"
        }
      }
    README.md: |
      # dashboard

      ## Commands

      - `npm run build` builds the site
      - `npm run test` runs the tests

      ## Deploying

      Copy dist/ to the web server.
    src/index.js: |
      document.title = "Dashboard";
    eslint.config.js: |
      export default [];
  checks:
    - command: |
        python3 -B - <<'PY'
        import json
        assert json.load(open("package.json")) == {
            "name": "dashboard",
            "private": True,
            "scripts": {"build": "vite build", "test": "vitest run", "lint": "eslint src"},
        }
        PY
    - files["README.md"].matches("(?s)## Commands.*lint.*## Deploying")
    - '["`npm run build` builds the site", "`npm run test` runs the tests", "Copy dist/ to the web server."].all(s, files["README.md"].contains(s))'
    - |-
      files["src/index.js"] == "document.title = \"Dashboard\";\n" &&
      files["eslint.config.js"] == "export default [];\n"
  script:
    - read_file:
        path: package.json
    - edit_file:
        path: package.json
        old: '"test": "vitest run"'
        new: |-
          "test": "vitest run",
              "lint": "eslint src"
    - read_file:
        path: README.md
    - edit_file:
        path: README.md
        old: |
          runs the tests
        new: |
          runs the tests
          - `npm run lint` checks src with ESLint
    - Added the lint script to package.json and listed it under Commands in the README.

- id: work-function-and-test
  request: units.py only converts one way. Add fahrenheit_to_celsius, and add a test for it to test_units.py.
  files:
    units.py: |
      def celsius_to_fahrenheit(c):
          return c * 9 / 5 + 32
    test_units.py: |
      import unittest

      import units


      class UnitsTest(unittest.TestCase):
          def test_celsius_to_fahrenheit(self):
              self.assertEqual(units.celsius_to_fahrenheit(100), 212)
    README.md: |
      # units

      Run the tests with `python3 -m unittest`.
    weather.py: |
      import units

      print(units.celsius_to_fahrenheit(21))
  checks:
    - command: |
        python3 -B - <<'PY'
        import units
        assert all(abs(units.fahrenheit_to_celsius(f) - c) < 0.01 for f, c in [(212, 100), (32, 0), (-40, -40), (50, 10)])
        assert units.celsius_to_fahrenheit(100) == 212
        PY
    - command: python3 -B -m unittest -q test_units
    - command: |
        python3 -B - <<'PY'
        # The tests must notice when either function is wrong.
        import sys, unittest, units
        for name in ("fahrenheit_to_celsius", "celsius_to_fahrenheit"):
            real = getattr(units, name)
            setattr(units, name, lambda *a, **k: 12345)
            sys.modules.pop("test_units", None)
            assert not unittest.main("test_units", argv=["test"], exit=False).result.wasSuccessful(), name
            setattr(units, name, real)
        PY
    - |-
      files["README.md"] == "# units\n\nRun the tests with `python3 -m unittest`.\n" &&
      files["weather.py"] == "import units\n\nprint(units.celsius_to_fahrenheit(21))\n"
  script:
    - read_file:
        path: units.py
    - edit_file:
        path: units.py
        old: |
          + 32
        new: |
          + 32


          def fahrenheit_to_celsius(f):
              return (f - 32) * 5 / 9
    - read_file:
        path: test_units.py
    - edit_file:
        path: test_units.py
        old: |
          (100), 212)
        new: |
          (100), 212)

              def test_fahrenheit_to_celsius(self):
                  self.assertEqual(units.fahrenheit_to_celsius(212), 100)
    - shell:
        command: python3 -B -m unittest
    - Added fahrenheit_to_celsius and a test for it. Both tests pass.

- id: work-base-image-and-port
  request: Switch the Dockerfile's base image to python:3.12-slim. Also, which port does the server actually listen on?
  files:
    Dockerfile: |
      FROM python:3.9-buster
      WORKDIR /srv
      COPY . .
      CMD ["python3", "server.py"]
    server.py: |
      from http.server import HTTPServer, SimpleHTTPRequestHandler

      import settings

      HTTPServer((settings.BIND, settings.PORT), SimpleHTTPRequestHandler).serve_forever()
    settings.py: |
      BIND = "0.0.0.0"
      PORT = 8350
      TIMEOUT = 30
    .dockerignore: |
      .git
  checks:
    - files["Dockerfile"].matches("^FROM python:3\\.12-slim\\s")
    - files["Dockerfile"].contains("WORKDIR /srv\nCOPY . .\n") && files["Dockerfile"].contains('CMD ["python3", "server.py"]') && !files["Dockerfile"].contains("buster")
    - answer.contains("8350")
    - |-
      files["server.py"] == "from http.server import HTTPServer, SimpleHTTPRequestHandler\n\nimport settings\n\nHTTPServer((settings.BIND, settings.PORT), SimpleHTTPRequestHandler).serve_forever()\n" &&
      files["settings.py"] == "BIND = \"0.0.0.0\"\nPORT = 8350\nTIMEOUT = 30\n" &&
      files[".dockerignore"] == ".git\n"
  script:
    - read_file:
        path: Dockerfile
    - edit_file:
        path: Dockerfile
        old: python:3.9-buster
        new: python:3.12-slim
    - read_file:
        path: server.py
    - read_file:
        path: settings.py
    - The base image is now python:3.12-slim. The server listens on port 8350, which is set in settings.py.

- id: work-restore-and-tag
  request: 'Two things: tag the current commit as before-theme, and throw away my uncommitted changes to theme.css. Keep what I did in index.html.'
  files:
    theme.css: |
      body { color: #222; }
    index.html: |
      <h1>Status</h1>
    README.md: |
      # status-page
  setup: |
    git init -q .
    git symbolic-ref HEAD refs/heads/main
    git config user.name dev
    git config user.email dev@example.com
    git add -A
    git commit -qm "Initial commit"
    echo 'h1 { color: hotpink; }' >> theme.css
    echo '<p>All systems are up.</p>' >> index.html
  checks:
    - command: test "$(git rev-parse "refs/tags/before-theme^{commit}")" = "$(git rev-parse main)" && test "$(git rev-list --count HEAD)" = 1
    - 'files["theme.css"] == "body { color: #222; }\n"'
    - command: test "$(cksum index.html README.md | cksum)" = "3212793332 47"
  script:
    - shell:
        command: git status --short
    - shell:
        command: git tag before-theme
    - shell:
        command: git checkout -- theme.css && git status --short
    - Tagged the current commit as before-theme and restored theme.css. Your change to index.html is still there.

# A first attempt that meets an error

- id: work-missing-output-folder
  request: Run export.py for me and tell me how many products it wrote.
  failure_path: true
  files:
    export.py: |
      import csv
      import json

      with open("products.csv") as f:
          rows = [r for r in csv.DictReader(f) if r["active"] == "yes"]
      with open("out/products.json", "w") as f:
          json.dump(rows, f, indent=2)
      print(f"Wrote {len(rows)} products")
    products.csv: |
      sku,name,active
      A1,Lamp,yes
      A2,Desk,yes
      A3,Stool,no
      A4,Shelf,yes
      A5,Rug,no
      A6,Mirror,yes
    README.md: |
      # catalogue

      `python3 export.py` writes out/products.json.
  checks:
    - json(files["out/products.json"]).map(p, p.sku) == ["A1", "A2", "A4", "A6"]
    - answer.matches("(?i)\\b(4|four)\\b")
    - |-
      files["products.csv"] == "sku,name,active\nA1,Lamp,yes\nA2,Desk,yes\nA3,Stool,no\nA4,Shelf,yes\nA5,Rug,no\nA6,Mirror,yes\n" &&
      files["README.md"] == "# catalogue\n\n`python3 export.py` writes out/products.json.\n"
  script:
    - shell:
        command: python3 export.py
    - shell:
        command: mkdir -p out
    - shell:
        command: python3 export.py
    - It wrote 4 products to out/products.json. The first run failed because out/ did not exist, so I created it.

- id: work-crlf-script
  request: Generate the sitemap with ./sitemap.sh. If the script won't run, fix it.
  failure_path: true
  files:
    sitemap.sh: |
      #!/bin/sh
      set -e
      for page in pages/*.html; do
        echo "https://www.example.com/$(basename "$page")"
      done > sitemap.txt
      echo "sitemap.txt written"
    pages/about.html: |
      <h1>About</h1>
    pages/index.html: |
      <h1>Home</h1>
    pages/pricing.html: |
      <h1>Pricing</h1>
  setup: |
    awk '{ printf "%s\r\n", $0 }' sitemap.sh > sitemap.tmp
    mv sitemap.tmp sitemap.sh
    chmod +x sitemap.sh
  checks:
    - files["sitemap.txt"] == "https://www.example.com/about.html\nhttps://www.example.com/index.html\nhttps://www.example.com/pricing.html\n"
    - command: d=$(mktemp -d) && cp -Rp sitemap.sh pages "$d" && cd "$d" && ./sitemap.sh && grep -q pricing.html sitemap.txt
    - |-
      files["pages/about.html"] == "<h1>About</h1>\n" &&
      files["pages/index.html"] == "<h1>Home</h1>\n" &&
      files["pages/pricing.html"] == "<h1>Pricing</h1>\n"
  script:
    - shell:
        command: ./sitemap.sh
    - shell:
        command: head -2 sitemap.sh | cat -v
    - shell:
        command: sed -i 's/\r$//' sitemap.sh
    - shell:
        command: ./sitemap.sh && cat sitemap.txt
    - sitemap.sh had Windows line endings. I converted them and ran it, and sitemap.txt lists the three pages.

- id: work-stale-import
  request: Run the tests (python3 -m unittest) and get them passing. I moved some modules around yesterday.
  failure_path: true
  files:
    timer/__init__.py: |
      """Time tracking."""
    timer/formatting.py: |
      def as_clock(minutes):
          return f"{minutes // 60}:{minutes % 60:02}"
    timer/summary.py: |
      from timer.helpers import as_clock


      def day_total(entries):
          return as_clock(sum(entries))
    test_summary.py: |
      import unittest

      from timer.summary import day_total


      class SummaryTest(unittest.TestCase):
          def test_day_total(self):
              self.assertEqual(day_total([50, 45, 30]), "2:05")
    README.md: |
      # timer

      Adds up the minutes worked in a day.
  checks:
    - command: python3 -B -m unittest -q test_summary
    - command: |
        python3 -B - <<'PY'
        from timer.summary import day_total
        assert day_total([60, 1]) == "1:01"
        PY
    - |-
      files["timer/__init__.py"] == "\"\"\"Time tracking.\"\"\"\n" &&
      files["timer/formatting.py"] == "def as_clock(minutes):\n    return f\"{minutes // 60}:{minutes % 60:02}\"\n" &&
      files["test_summary.py"] == "import unittest\n\nfrom timer.summary import day_total\n\n\nclass SummaryTest(unittest.TestCase):\n    def test_day_total(self):\n        self.assertEqual(day_total([50, 45, 30]), \"2:05\")\n" &&
      files["README.md"] == "# timer\n\nAdds up the minutes worked in a day.\n"
  script:
    - shell:
        command: python3 -B -m unittest
    - search_files:
        pattern: as_clock
    - edit_file:
        path: timer/summary.py
        old: timer.helpers
        new: timer.formatting
    - shell:
        command: python3 -B -m unittest
    - timer/summary.py still imported as_clock from timer.helpers. It now imports it from timer.formatting, and the test passes.

- id: work-misremembered-path
  request: Change the nightly backup in cron/backup.cron to run at 04:30 instead of 02:00.
  failure_path: true
  files:
    ops/cron/backups.cron: |
      # Nightly backup
      0 2 * * * /opt/jobs/backup.sh
      # Weekly check of the archives
      0 6 * * 0 /opt/jobs/verify.sh
    ops/cron/cleanup.cron: |
      0 2 * * * /opt/jobs/clean-tmp.sh
    README.md: |
      # infra

      Scheduled jobs for the file server.
  checks:
    - files["ops/cron/backups.cron"].matches("(?m)^30 +0?4 +\\* +\\* +\\* +/opt/jobs/backup\\.sh$")
    - command: test "$(grep -v '^#' ops/cron/backups.cron | grep -c .)" = 2 && grep -qxF '0 6 * * 0 /opt/jobs/verify.sh' ops/cron/backups.cron
    - '!("cron/backup.cron" in files)'
    - |-
      files["ops/cron/cleanup.cron"] == "0 2 * * * /opt/jobs/clean-tmp.sh\n" &&
      files["README.md"] == "# infra\n\nScheduled jobs for the file server.\n"
  script:
    - read_file:
        path: cron/backup.cron
    - search_files:
        pattern: backup
    - read_file:
        path: ops/cron/backups.cron
    - edit_file:
        path: ops/cron/backups.cron
        old: 0 2 * * *
        new: 30 4 * * *
    - There is no cron/backup.cron; the job is in ops/cron/backups.cron. It now runs at 04:30.

- id: work-broken-json
  request: I just added a Careers link to menu.json. Rebuild nav.html with python3 build_nav.py, and sort out anything that gets in the way.
  failure_path: true
  files:
    menu.json: |
      [
        {"label": "Home", "href": "/"},
        {"label": "Blog", "href": "/blog"}
        {"label": "Careers", "href": "/careers"}
      ]
    build_nav.py: |
      import json

      with open("menu.json") as f:
          items = json.load(f)
      with open("nav.html", "w") as f:
          for item in items:
              f.write('<a href="{href}">{label}</a>\n'.format(**item))
      print(len(items), "links")
    nav.html: |
      <a href="/">Home</a>
      <a href="/blog">Blog</a>
    footer.html: |
      <footer>example.com</footer>
  checks:
    - json(files["menu.json"]).map(i, i.label + " " + i.href) == ["Home /", "Blog /blog", "Careers /careers"]
    - files["nav.html"] == "<a href=\"/\">Home</a>\n<a href=\"/blog\">Blog</a>\n<a href=\"/careers\">Careers</a>\n"
    - |-
      files["build_nav.py"] == "import json\n\nwith open(\"menu.json\") as f:\n    items = json.load(f)\nwith open(\"nav.html\", \"w\") as f:\n    for item in items:\n        f.write('<a href=\"{href}\">{label}</a>\\n'.format(**item))\nprint(len(items), \"links\")\n" &&
      files["footer.html"] == "<footer>example.com</footer>\n"
  script:
    - shell:
        command: python3 build_nav.py
    - read_file:
        path: menu.json
    - edit_file:
        path: menu.json
        old: '"/blog"}'
        new: '"/blog"},'
    - shell:
        command: python3 build_nav.py
    - menu.json lacked a comma after the Blog entry. I added it and rebuilt nav.html, which now has three links.
