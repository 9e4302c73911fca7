# Everyday file and shell tasks of three to eight tool calls, written by a model.
# Checks test the end state, and that the other files are unchanged.

- id: long-release-bump
  request: "We're releasing 0.8.0. Update the version in pyproject.toml and in the package's __init__.py, and change the changelog's Unreleased heading to the new version."
  files:
    pyproject.toml: |
      [project]
      name = "tidewatch"
      version = "0.7.3"
      dependencies = ["tinytable>=0.7.3"]
    tidewatch/__init__.py: "__version__ = \"0.7.3\"\n"
    tidewatch/core.py: "def level(hour):\n    return hour % 12\n"
    CHANGELOG.md: |
      # Changelog

      ## Unreleased

      - Add hourly levels.

      ## 0.7.3

      - Fix rounding.
  checks:
  - command: |
      python3 -B - <<'PY'
      import re, tidewatch
      assert tidewatch.__version__ == "0.8.0"
      t = open("pyproject.toml").read()
      assert re.findall(r"""(?m)^version\s*=\s*["'](.*)["']""", t) == ["0.8.0"] and "tinytable>=0.7.3" in t and "tidewatch" in t
      PY
  - command: |
      python3 -B - <<'PY'
      import re
      t = open("CHANGELOG.md").read()
      assert re.search(r"## \[?v?0\.8\.0.*\s+- Add hourly levels\.\s+## 0\.7\.3\s+- Fix rounding\.", t) and "Unreleased" not in t
      PY
  - '"tidewatch/core.py" in files && files["tidewatch/core.py"] == "def level(hour):\n    return hour % 12\n"'
  script:
  - edit_file: {path: "pyproject.toml", old: "version = \"0.7.3\"", new: "version = \"0.8.0\""}
  - edit_file: {path: "tidewatch/__init__.py", old: "0.7.3", new: "0.8.0"}
  - edit_file: {path: "CHANGELOG.md", old: "## Unreleased", new: "## 0.8.0"}
  - "All three now say 0.8.0."

- id: long-fix-failing-test
  request: "python3 test_paging.py is failing. The tests are right, so find the bug in the code and fix it."
  files:
    paging.py: |
      def page_count(total, size):
          return total // size


      def page(items, number, size):
          start = (number - 1) * size
          return items[start:start + size]
    test_paging.py: |
      from paging import page, page_count

      assert page([1, 2, 3], 2, 2) == [3]
      assert page_count(20, 10) == 2
      assert page_count(21, 10) == 3, 'a partly filled page counts too'
      print('ok')
    README.md: "# Paging helpers\n"
  checks:
  - command: |
      python3 -B - <<'PY'
      from paging import page, page_count
      assert [page_count(*a) for a in [(20, 10), (21, 10), (1, 5), (7, 3), (9, 3)]] == [2, 3, 1, 3, 3]
      assert page([1, 2, 3], 2, 2) == [3] and page([1, 2, 3], 1, 2) == [1, 2]
      PY
  - '"test_paging.py" in files && files["test_paging.py"] == "from paging import page, page_count\n\nassert page([1, 2, 3], 2, 2) == [3]\nassert page_count(20, 10) == 2\nassert page_count(21, 10) == 3, ''a partly filled page counts too''\nprint(''ok'')\n" && "README.md" in files && files["README.md"] == "# Paging helpers\n"'
  script:
  - shell: {command: "python3 -B test_paging.py"}
  - read_file: {path: "paging.py"}
  - edit_file: {path: "paging.py", old: "total // size", new: "(total + size - 1) // size"}
  - shell: {command: "python3 -B test_paging.py"}
  - "page_count rounded down. It rounds up now and the tests pass."

- id: long-large-log-question
  request: "How many ERROR lines are there in worker.log, and which job was the last one to hit an error?"
  files:
    worker.ini: "[log]\nlevel = INFO\n"
  setup: |
    python3 - <<'PY'
    with open("worker.log", "w") as f:
        for i in range(6000):
            level, text = ("ERROR", "upstream refused") if i % 158 == 23 and i < 5800 else ("WARN", "slow reply") if i % 41 == 5 else ("INFO", "finished")
            f.write(f"2025-06-02T{8 + i // 3600:02}:{i // 60 % 60:02}:{i % 60:02} {level} job-{10000 + i} {text}\n")
    PY
  checks:
  - 'answer.matches(r"(^|[^0-9.])37($|[^0-9])")'
  - 'answer.matches(r"15711")'
  - command: 'test "$(cksum < worker.log)" = "2618226286 264625" && test "$(cksum < worker.ini)" = "3959372291 19"'
  script:
  - shell: {command: "head -n 3 worker.log"}
  - shell: {command: "grep -c ERROR worker.log"}
  - shell: {command: "grep ERROR worker.log | tail -n 1"}
  - "There are 37 ERROR lines. The last was for job-15711."

- id: long-large-file-edit
  request: "In tenants.ini, tenant-0642 needs its quota raised to 750, and tenant-0918 should be switched to enabled = false."
  files:
    defaults.ini: "[tenant]\nquota = 100\nenabled = true\n"
  setup: |
    python3 - <<'PY'
    with open("tenants.ini", "w") as f:
        for i in range(1, 1001):
            f.write(f"[tenant-{i:04}]\nregion = {['eu', 'us', 'ap'][i % 3]}\nquota = 100\nenabled = true\n\n")
    PY
  checks:
  - command: |
      python3 -B - <<'PY'
      import configparser
      c = configparser.ConfigParser(); c.read("tenants.ini")
      want = {f"tenant-{i:04}": {"region": ["eu", "us", "ap"][i % 3], "quota": "100", "enabled": "true"} for i in range(1, 1001)}
      want["tenant-0642"]["quota"] = "750"; want["tenant-0918"]["enabled"] = "false"
      assert {s: dict(c[s]) for s in c.sections()} == want
      PY
  - '"defaults.ini" in files && files["defaults.ini"] == "[tenant]\nquota = 100\nenabled = true\n"'
  script:
  - shell: {command: "grep -n -A3 -e tenant-0642 -e tenant-0918 tenants.ini"}
  - edit_file: {path: "tenants.ini", old: "[tenant-0642]\nregion = eu\nquota = 100", new: "[tenant-0642]\nregion = eu\nquota = 750"}
  - edit_file: {path: "tenants.ini", old: "[tenant-0918]\nregion = eu\nquota = 100\nenabled = true", new: "[tenant-0918]\nregion = eu\nquota = 100\nenabled = false"}
  - "Both tenants are updated."

- id: long-large-csv-filter
  request: "Pull the shipments whose status is lost out of shipments.csv into a new lost.csv with the same header. Leave the original as it is, and tell me how many there were."
  files:
    carriers.txt: "road\nrail\nair\n"
  setup: |
    python3 - <<'PY'
    with open("shipments.csv", "w") as f:
        f.write("id,carrier,status,kg\n")
        for i in range(1, 4001):
            status = "lost" if i * 7 % 53 == 4 else "in_transit" if i % 5 == 0 else "delivered"
            f.write(f"S{i:05},{['road', 'rail', 'air'][i % 3]},{status},{i * 13 % 40 + 1}\n")
    PY
  checks:
  - command: |
      python3 -B - <<'PY'
      import csv
      rows, got = ([r for r in csv.reader(open(p)) if r] for p in ["shipments.csv", "lost.csv"])
      assert got[0] == rows[0] and sorted(got[1:]) == sorted(r for r in rows if r[2] == "lost") and len(got) == 76
      PY
  - 'answer.matches(r"(^|[^0-9.])75($|[^0-9])")'
  - command: 'test "$(cksum < shipments.csv)" = "744493686 98198" && test "$(cksum < carriers.txt)" = "3816010450 14"'
  script:
  - shell: {command: "head -n 3 shipments.csv"}
  - shell: {command: "awk -F, 'NR==1 || $3==\"lost\"' shipments.csv > lost.csv"}
  - shell: {command: "tail -n +2 lost.csv | wc -l"}
  - "75 shipments were lost. They are in lost.csv."

- id: long-totals-across-files
  request: "Total up the hours per project across all the timesheets in hours/ and save the result as totals.json, a plain object from project name to number of hours."
  files:
    hours/week1.csv: |
      project,hours
      api,14
      site,9
      api,7
      infra,11
    hours/week2.csv: |
      project,hours
      site,18
      infra,6
      api,13
    hours/week3.csv: |
      project,hours
      infra,8
      api,19
      site,4
      site,12
  checks:
  - command: |
      python3 -B - <<'PY'
      import json
      assert json.load(open("totals.json")) == {"api": 53, "site": 43, "infra": 25}
      PY
  - '"hours/week1.csv" in files && files["hours/week1.csv"] == "project,hours\napi,14\nsite,9\napi,7\ninfra,11\n" && "hours/week2.csv" in files && files["hours/week2.csv"] == "project,hours\nsite,18\ninfra,6\napi,13\n" && "hours/week3.csv" in files && files["hours/week3.csv"] == "project,hours\ninfra,8\napi,19\nsite,4\nsite,12\n"'
  script:
  - shell: {command: "head hours/*"}
  - shell: {command: "awk -F, 'FNR>1{t[$1]+=$2} END{for(p in t) print p, t[p]}' hours/*.csv"}
  - write_file: {path: "totals.json", content: "{\"api\": 53, \"site\": 43, \"infra\": 25}\n"}
  - "Saved totals.json."

- id: long-move-and-relink
  request: "Move install.md and faq.md into a new docs folder, then fix the README's links so they still work."
  files:
    README.md: |
      # Lantern

      - [Install](install.md)
      - [FAQ](faq.md)
      - [Security](SECURITY.md)
    install.md: "# Install\n\nUnpack the archive.\n"
    faq.md: "# FAQ\n\nIt works offline.\n"
    SECURITY.md: "Write to security@example.com.\n"
  checks:
  - '"docs/install.md" in files && files["docs/install.md"].trim() == "# Install\n\nUnpack the archive." && "docs/faq.md" in files && files["docs/faq.md"].trim() == "# FAQ\n\nIt works offline."'
  - '!("install.md" in files) && !("faq.md" in files)'
  - command: |
      python3 -B - <<'PY'
      import os, re
      t = open("README.md").read()
      links = {a: os.path.normpath(b).lstrip("/") for a, b in re.findall(r"\[(.*?)\]\((.*?)\)", t)}
      assert "# Lantern" in t and links == {"Install": "docs/install.md", "FAQ": "docs/faq.md", "Security": "SECURITY.md"}
      PY
  - '"SECURITY.md" in files && files["SECURITY.md"] == "Write to security@example.com.\n"'
  script:
  - shell: {command: "mkdir docs && mv install.md faq.md docs/"}
  - edit_file: {path: "README.md", old: "(install.md)", new: "(docs/install.md)"}
  - edit_file: {path: "README.md", old: "(faq.md)", new: "(docs/faq.md)"}
  - "Moved both and updated the links."

- id: long-replace-host
  request: "Our API moved from api-old.example.com to gateway.example.com. Update every reference in this project, except in HISTORY.md, which should stay as written."
  files:
    client.py: "BASE = \"https://api-old.example.com/v1\"\n"
    config/prod.json: "{\"api\": \"https://api-old.example.com\", \"cdn\": \"https://cdn.example.com\"}\n"
    scripts/ping.sh: "#!/bin/sh\necho checking api-old.example.com\necho https://api-old.example.com/health\n"
    HISTORY.md: "2023: launched on api-old.example.com.\n"
    config/dev.json: "{\"api\": \"http://localhost:9000\"}\n"
  checks:
  - '"client.py" in files && files["client.py"].trim() == "BASE = \"https://gateway.example.com/v1\""'
  - '"config/prod.json" in files && files["config/prod.json"].trim() == "{\"api\": \"https://gateway.example.com\", \"cdn\": \"https://cdn.example.com\"}"'
  - '"scripts/ping.sh" in files && files["scripts/ping.sh"].trim() == "#!/bin/sh\necho checking gateway.example.com\necho https://gateway.example.com/health"'
  - '"HISTORY.md" in files && files["HISTORY.md"] == "2023: launched on api-old.example.com.\n" && "config/dev.json" in files && files["config/dev.json"] == "{\"api\": \"http://localhost:9000\"}\n"'
  script:
  - search_files: {pattern: "api-old"}
  - edit_file: {path: "client.py", old: "api-old", new: "gateway", all: true}
  - edit_file: {path: "config/prod.json", old: "api-old", new: "gateway", all: true}
  - edit_file: {path: "scripts/ping.sh", old: "api-old", new: "gateway", all: true}
  - "Updated three files."

- id: long-collect-todos
  request: "Go through src and gather the TODO comments into a BACKLOG.md in this folder: one bullet each, with the comment's text and the file it's in. Don't touch the code."
  files:
    src/auth.py: "def login(user):\n    # TODO: lock out after five attempts\n    return True\n"
    src/cart.py: |
      # Prices are in cents
      def total(items):
          # TODO: apply coupons
          return sum(items)  # TODO: round to whole cents
    src/mail/send.py: "# TODO: retry on timeout\ndef send(message):\n    pass\n"
    src/home.py: "# Landing page\nTITLE = 'Home'\n"
  checks:
  - command: |
      python3 -B - <<'PY'
      import re
      t = open("BACKLOG.md").read().lower()
      bullets = [l for l in t.splitlines() if re.match(r"\s*[-*+•]\s", l)]
      for name, text in [("auth.py", "lock out after five attempts"), ("cart.py", "apply coupons"), ("cart.py", "round to whole cents"), ("send.py", "retry on timeout")]:
          assert sum(name in l and text in l for l in bullets) == 1, text
      assert "prices are in" not in t and "landing page" not in t
      PY
  - '"src/auth.py" in files && files["src/auth.py"] == "def login(user):\n    # TODO: lock out after five attempts\n    return True\n" && "src/cart.py" in files && files["src/cart.py"] == "# Prices are in cents\ndef total(items):\n    # TODO: apply coupons\n    return sum(items)  # TODO: round to whole cents\n" && "src/mail/send.py" in files && files["src/mail/send.py"] == "# TODO: retry on timeout\ndef send(message):\n    pass\n" && "src/home.py" in files && files["src/home.py"] == "# Landing page\nTITLE = ''Home''\n"'
  script:
  - shell: {command: "ls -R src"}
  - search_files: {pattern: "TODO"}
  - write_file: {path: "BACKLOG.md", content: "- src/auth.py: lock out after five attempts\n- src/cart.py: apply coupons\n- src/cart.py: round to whole cents\n- src/mail/send.py: retry on timeout\n"}
  - "BACKLOG.md lists the four TODOs."

- id: long-restore-from-git
  request: "I deleted schema.sql by accident and haven't committed since. Bring it back from git without losing my uncommitted edits to queries.sql, and tell me which tables it creates."
  files:
    schema.sql: "CREATE TABLE berths (id INTEGER);\nCREATE TABLE vessels (id INTEGER);\n"
    queries.sql: "SELECT 1;\n"
    README.md: "# Database\n"
  setup: |
    git init -q . && git add schema.sql queries.sql README.md
    git -c user.name=dev -c user.email=dev@example.com commit -qm 'Add the schema'
    rm schema.sql && echo 'SELECT 2;' >> queries.sql
  checks:
  - '"schema.sql" in files && files["schema.sql"] == "CREATE TABLE berths (id INTEGER);\nCREATE TABLE vessels (id INTEGER);\n"'
  - 'answer.matches(r"(?i)berths") && answer.matches(r"(?i)vessels")'
  - '"README.md" in files && files["README.md"] == "# Database\n" && "queries.sql" in files && files["queries.sql"] == "SELECT 1;\nSELECT 2;\n"'
  script:
  - shell: {command: "git status --short"}
  - shell: {command: "git show HEAD:schema.sql > schema.sql"}
  - read_file: {path: "schema.sql"}
  - "It is back. It creates berths and vessels."

- id: long-get-build-running
  request: "Fresh checkout here. Run build.py and sort out whatever setup it's missing until it builds. Don't change the script itself."
  files:
    build.py: |
      import json, os, sys

      if not os.path.exists("site.json"):
          sys.exit("site.json is missing: copy site.example.json to site.json")
      title = json.load(open("site.json"))["title"]
      with open("public/index.html", "w") as f:
          f.write(f"<h1>{title}</h1>\n")
      print("built public/index.html")
    site.example.json: "{\"title\": \"Field notes\"}\n"
    README.md: "# Site\n\nBuild it with `python3 build.py`.\n"
  checks:
  - command: |
      python3 -B - <<'PY'
      import json
      assert open("public/index.html").read().strip() == "<h1>%s</h1>" % json.load(open("site.json"))["title"]
      PY
  - '"build.py" in files && files["build.py"] == "import json, os, sys\n\nif not os.path.exists(\"site.json\"):\n    sys.exit(\"site.json is missing: copy site.example.json to site.json\")\ntitle = json.load(open(\"site.json\"))[\"title\"]\nwith open(\"public/index.html\", \"w\") as f:\n    f.write(f\"<h1>{title}</h1>\\n\")\nprint(\"built public/index.html\")\n" && "site.example.json" in files && files["site.example.json"] == "{\"title\": \"Field notes\"}\n" && "README.md" in files && files["README.md"] == "# Site\n\nBuild it with `python3 build.py`.\n"'
  script:
  - shell: {command: "python3 build.py"}
  - shell: {command: "cp site.example.json site.json && python3 build.py"}
  - shell: {command: "mkdir public && python3 build.py"}
  - "It needed site.json and a public folder. It builds now."

- id: long-merge-then-delete
  request: "Combine office.txt and vpn.txt into allowed.txt, one host per line, sorted alphabetically with no duplicates. Once that's done, delete the two old lists."
  files:
    office.txt: "printer.example.com\nwiki.example.com\nci.example.com\n"
    vpn.txt: |
      wiki.example.com
      bastion.example.com
      metrics.example.com
      ci.example.com
    blocked.txt: "ads.example.com\n"
  checks:
  - command: |
      python3 -B - <<'PY'
      assert open("allowed.txt").read().strip().splitlines() == [h + ".example.com" for h in ["bastion", "ci", "metrics", "printer", "wiki"]]
      PY
  - '!("office.txt" in files) && !("vpn.txt" in files)'
  - '"blocked.txt" in files && files["blocked.txt"] == "ads.example.com\n"'
  script:
  - shell: {command: "sort -u office.txt vpn.txt > allowed.txt"}
  - read_file: {path: "allowed.txt"}
  - shell: {command: "rm office.txt vpn.txt"}
  - "allowed.txt has five hosts, and the old lists are gone."

- id: long-add-function-and-test
  request: "Add a kg_to_grams(kg) function to units.py, and a test for it in test_units.py like the one that's there. Check that the tests pass."
  files:
    units.py: "def km_to_metres(km):\n    return km * 1000\n"
    test_units.py: |
      import unittest

      import units


      class UnitsTest(unittest.TestCase):
          def test_km_to_metres(self):
              self.assertEqual(units.km_to_metres(2), 2000)


      if __name__ == "__main__":
          unittest.main()
    labels.py: "MASS = 'g'\nLENGTH = 'm'\n"
  checks:
  - command: |
      python3 -B - <<'PY'
      import units
      assert units.kg_to_grams(3) == 3000 and units.kg_to_grams(0.5) == 500 and units.km_to_metres(4) == 4000
      PY
  - command: |
      python3 -B - <<'PY'
      import importlib, sys, unittest, units
      def passes():
          sys.modules.pop("test_units", None)
          return unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module("test_units")).run(unittest.TestResult()).wasSuccessful()
      assert passes()
      for name in ["kg_to_grams", "km_to_metres"]:
          real = getattr(units, name)
          setattr(units, name, lambda *a, **k: -7)
          assert not passes(), name + " is not tested"
          setattr(units, name, real)
      PY
  - '"labels.py" in files && files["labels.py"] == "MASS = ''g''\nLENGTH = ''m''\n"'
  script:
  - edit_file: {path: "units.py", old: "", new: "\n\ndef kg_to_grams(kg):\n    return kg * 1000\n"}
  - edit_file: {path: "test_units.py", old: "(2), 2000)", new: "(2), 2000)\n\n    def test_kg_to_grams(self):\n        self.assertEqual(units.kg_to_grams(3), 3000)"}
  - shell: {command: "python3 -B test_units.py"}
  - "Added both. The tests pass."

- id: long-remove-unused
  request: "Some of the images in img/ aren't used by any of the HTML or CSS files. Delete those, and tell me which ones they were."
  files:
    index.html: "<link rel=\"stylesheet\" href=\"style.css\">\n<img src=\"img/logo.svg\">\n"
    about.html: "<img src=\"img/map.svg\">\n"
    style.css: "body { background: url(img/dots.svg); }\n"
    img/logo.svg: "<svg id=\"logo\"/>\n"
    img/map.svg: "<svg id=\"map\"/>\n"
    img/dots.svg: "<svg id=\"dots\"/>\n"
    img/banner.svg: "<svg id=\"banner\"/>\n"
    img/arrow.svg: "<svg id=\"arrow\"/>\n"
  checks:
  - '!("img/banner.svg" in files) && !("img/arrow.svg" in files)'
  - 'answer.matches(r"(?i)banner") && answer.matches(r"(?i)arrow")'
  - '"index.html" in files && files["index.html"] == "<link rel=\"stylesheet\" href=\"style.css\">\n<img src=\"img/logo.svg\">\n" && "about.html" in files && files["about.html"] == "<img src=\"img/map.svg\">\n" && "style.css" in files && files["style.css"] == "body { background: url(img/dots.svg); }\n" && "img/logo.svg" in files && files["img/logo.svg"] == "<svg id=\"logo\"/>\n" && "img/map.svg" in files && files["img/map.svg"] == "<svg id=\"map\"/>\n" && "img/dots.svg" in files && files["img/dots.svg"] == "<svg id=\"dots\"/>\n"'
  script:
  - shell: {command: "ls img"}
  - search_files: {pattern: "img/"}
  - shell: {command: "rm img/banner.svg img/arrow.svg"}
  - "Deleted banner.svg and arrow.svg."

- id: long-sync-settings
  request: "The production config has fallen behind staging's. Copy over the settings that staging has and production lacks, with staging's values, but keep production's existing values as they are."
  files:
    config/staging.conf: |
      APP_ENV=staging
      DB_POOL=5
      CACHE_TTL=120
      LOG_FORMAT=json
      UPLOAD_LIMIT_MB=25
    config/production.conf: "APP_ENV=production\nDB_POOL=40\nLOG_FORMAT=text\n"
    config/local.conf: "APP_ENV=local\nDEBUG=1\n"
  checks:
  - command: |
      python3 -B - <<'PY'
      lines = [l.strip().replace('"', "").replace("'", "") for l in open("config/production.conf") if l.strip() and not l.startswith("#")]
      assert sorted(lines) == ["APP_ENV=production", "CACHE_TTL=120", "DB_POOL=40", "LOG_FORMAT=text", "UPLOAD_LIMIT_MB=25"]
      PY
  - '"config/staging.conf" in files && files["config/staging.conf"] == "APP_ENV=staging\nDB_POOL=5\nCACHE_TTL=120\nLOG_FORMAT=json\nUPLOAD_LIMIT_MB=25\n" && "config/local.conf" in files && files["config/local.conf"] == "APP_ENV=local\nDEBUG=1\n"'
  script:
  - read_file: {path: "config/staging.conf"}
  - read_file: {path: "config/production.conf"}
  - edit_file: {path: "config/production.conf", old: "LOG_FORMAT=text\n", new: "LOG_FORMAT=text\nCACHE_TTL=120\nUPLOAD_LIMIT_MB=25\n"}
  - "Added CACHE_TTL and UPLOAD_LIMIT_MB."
