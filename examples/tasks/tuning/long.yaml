# Everyday file and shell tasks of three to eight tool calls, written by a model.
# Checks test the end state, and that the other files are unchanged.
# Where a check uses cksum, it pins the expected content of a large file.

- id: errand-rename-function
  request: calc_tot is a terrible name. Rename it to order_total everywhere it is used, please.
  files:
    pricing.py: |
      def calc_tot(items):
          return sum(price * count for price, count in items)
    invoice.py: |
      from pricing import calc_tot


      def invoice(items):
          return f"Due: {calc_tot(items)}"
    report.py: |
      import pricing


      def revenue(orders):
          return sum(pricing.calc_tot(o) for o in orders)
    tax.py: |
      def calc_tax(amount):
          return amount * 0.2
  checks:
    - files["pricing.py"].trim() == "def order_total(items):\n    return sum(price * count for price, count in items)"
    - 'files["invoice.py"].trim() == "from pricing import order_total\n\n\ndef invoice(items):\n    return f\"Due: {order_total(items)}\""'
    - files["report.py"].trim() == "import pricing\n\n\ndef revenue(orders):\n    return sum(pricing.order_total(o) for o in orders)"
    - files["tax.py"] == "def calc_tax(amount):\n    return amount * 0.2\n"
  script:
    - search_files:
        pattern: calc_tot
    - edit_file:
        path: pricing.py
        old: calc_tot
        new: order_total
        all: true
    - edit_file:
        path: invoice.py
        old: calc_tot
        new: order_total
        all: true
    - edit_file:
        path: report.py
        old: calc_tot
        new: order_total
        all: true
    - Renamed it in three files.

- id: errand-release-bump
  request: Cutting 1.8.0. Bump the version in pyproject.toml and in the package itself, and turn the Unreleased heading in the changelog into 1.8.0.
  files:
    pyproject.toml: |
      [project]
      name = "lantern"
      version = "1.7.3"
      dependencies = ["wick>=1.7.3"]
    lantern/__init__.py: |
      __version__ = "1.7.3"
    lantern/cli.py: |
      from . import __version__
    CHANGELOG.md: |
      # Changelog

      ## Unreleased

      - Add a dimmer.

      ## 1.7.3

      - Fix flicker.
  checks:
    - files["pyproject.toml"].trim() == "[project]\nname = \"lantern\"\nversion = \"1.8.0\"\ndependencies = [\"wick>=1.7.3\"]"
    - files["lantern/__init__.py"].trim() == "__version__ = \"1.8.0\""
    - files["CHANGELOG.md"].matches(r"^# Changelog\s+(## Unreleased\s+)?## \[?v?1\.8\.0.*\s+- Add a dimmer\.\s+## 1\.7\.3\s+- Fix flicker\.\s*$")
    - files["lantern/cli.py"] == "from . import __version__\n"
  script:
    - search_files:
        pattern: 1\.7\.3|Unreleased
    - edit_file:
        path: pyproject.toml
        old: version = "1.7.3"
        new: version = "1.8.0"
    - edit_file:
        path: lantern/__init__.py
        old: 1.7.3
        new: 1.8.0
    - edit_file:
        path: CHANGELOG.md
        old: '## Unreleased'
        new: '## 1.8.0'
    - All three now say 1.8.0.

- id: errand-deep-setting
  request: In queues.ini the thumbnails queue needs max_retries 9. All the other queues should stay as they are.
  files:
    README.md: |
      # Workers

      Each section of queues.ini is a queue.
  setup: |
    python3 - <<'EOF'
    with open("queues.ini", "w") as f:
        for i in range(300):
            name = "thumbnails" if i == 211 else f"queue_{i:03}"
            f.write(f"[{name}]\nworkers = 2\nmax_retries = 3\ntimeout = 60\n\n")
    EOF
  checks:
    - command: test "$(cat queues.ini | cksum)" = "393624590 16201"
    - files["README.md"] == "# Workers\n\nEach section of queues.ini is a queue.\n"
  script:
    - search_files:
        pattern: thumbnails
        path: queues.ini
    - read_file:
        path: queues.ini
        offset: 1056
        limit: 5
    - edit_file:
        path: queues.ini
        old: |-
          [thumbnails]
          workers = 2
          max_retries = 3
        new: |-
          [thumbnails]
          workers = 2
          max_retries = 9
    - The thumbnails queue now retries 9 times.

- id: errand-crash-code
  request: The importer died overnight. There's a FATAL line somewhere in logs/import.log with an error code. Look the code up in our docs and tell me what I'm supposed to do about it.
  files:
    README.md: |
      # Importer

      Error codes are explained under docs/.
    docs/install.md: |
      # Install

      Copy the folder.
    docs/errors.md: |
      # Error codes

      ## E2041

      A row was slow. Raise row_timeout.

      ## E3317

      The spool is full. Run prune_spool.sh.

      ## E3371

      The lookup table is stale. Run rebuild_lookup.sh.

      ## E5002

      The feed moved. Update feed_url.
  setup: |
    python3 - <<'EOF'
    import os
    os.mkdir("logs")
    with open("logs/import.log", "w") as f:
        for i in range(3200):
            text = "WARN slow row, code E2041" if i % 97 == 5 else f"INFO imported batch {i}"
            if i == 2486:
                text = "FATAL worker stopped, code E3371"
            f.write(f"02:{i // 60:02}:{i % 60:02} {text}\n")
    EOF
  checks:
    - answer.matches(r"(?i)rebuild.lookup")
    - files["README.md"] == "# Importer\n\nError codes are explained under docs/.\n"
    - files["docs/errors.md"] == "# Error codes\n\n## E2041\n\nA row was slow. Raise row_timeout.\n\n## E3317\n\nThe spool is full. Run prune_spool.sh.\n\n## E3371\n\nThe lookup table is stale. Run rebuild_lookup.sh.\n\n## E5002\n\nThe feed moved. Update feed_url.\n"
    - files["docs/install.md"] == "# Install\n\nCopy the folder.\n"
    - command: test "$(cat logs/import.log | cksum)" = "2338346836 107744"
  script:
    - search_files:
        pattern: FATAL
        path: logs/import.log
    - search_files:
        pattern: E3371
        path: docs
    - read_file:
        path: docs/errors.md
    - The code is E3371, a stale lookup table. Run rebuild_lookup.sh.

- id: errand-follow-pointer
  request: Uploads in production are capped too low, I want 64 MB. I can never remember which config production loads, deploy/start.sh should tell you.
  files:
    deploy/start.sh: |
      #!/bin/sh
      # Starts the production server.
      . deploy/profile.sh
      exec python3 server.py --config "conf/$PROFILE.json"
    deploy/profile.sh: |
      PROFILE=green
    conf/blue.json: |
      {
        "workers": 4,
        "max_upload_mb": 16
      }
    conf/green.json: |
      {
        "workers": 6,
        "max_upload_mb": 16
      }
    conf/local.json: |
      {
        "workers": 1,
        "max_upload_mb": 16
      }
    server.py: |
      print("listening")
  checks:
    - command: |
        python3 -B - <<'EOF'
        import json
        assert json.load(open('conf/green.json')) == {'workers': 6, 'max_upload_mb': 64}
        EOF
    - 'files["conf/blue.json"] == "{\n  \"workers\": 4,\n  \"max_upload_mb\": 16\n}\n"'
    - 'files["conf/local.json"] == "{\n  \"workers\": 1,\n  \"max_upload_mb\": 16\n}\n"'
    - files["deploy/profile.sh"] == "PROFILE=green\n"
    - files["deploy/start.sh"] == "#!/bin/sh\n# Starts the production server.\n. deploy/profile.sh\nexec python3 server.py --config \"conf/$PROFILE.json\"\n"
    - files["server.py"] == "print(\"listening\")\n"
  script:
    - read_file:
        path: deploy/start.sh
    - read_file:
        path: deploy/profile.sh
    - read_file:
        path: conf/green.json
    - edit_file:
        path: conf/green.json
        old: '"max_upload_mb": 16'
        new: '"max_upload_mb": 64'
    - Production loads conf/green.json, which now allows 64 MB.

- id: errand-failing-check
  request: python3 check.py is red. find out why and fix it, and don't touch the check itself
  files:
    check.py: |
      from textkit.slug import slugify

      got = slugify("Hello Big World")
      assert got == "hello-big-world", f"slugify gave {got!r}"
      print("ok")
    textkit/__init__.py: ''
    textkit/slug.py: |
      def slugify(title):
          words = title.split()
          return "-".join(words)
    textkit/wrap.py: |
      def first_line(text):
          return text.splitlines()[0]
  checks:
    - command: python3 -B check.py
    - command: |
        python3 -B - <<'EOF'
        from textkit.slug import slugify
        assert slugify("Second Try") == "second-try"
        EOF
    - files["check.py"] == "from textkit.slug import slugify\n\ngot = slugify(\"Hello Big World\")\nassert got == \"hello-big-world\", f\"slugify gave {got!r}\"\nprint(\"ok\")\n"
    - files["textkit/__init__.py"] == ""
    - files["textkit/wrap.py"] == "def first_line(text):\n    return text.splitlines()[0]\n"
  script:
    - shell:
        command: python3 check.py
    - read_file:
        path: textkit/slug.py
    - edit_file:
        path: textkit/slug.py
        old: title.split()
        new: title.lower().split()
    - shell:
        command: python3 check.py
    - slugify did not lower the case. The check passes now.

- id: errand-move-and-relink
  request: Could you move INSTALL.md and USAGE.md into a docs folder? Keep the names. The README links to both, so those links have to keep working.
  files:
    README.md: |
      # Sprout

      See [installing](INSTALL.md), [usage](USAGE.md) and the [licence](LICENSE.md).
    INSTALL.md: |
      # Install

      Unpack the archive.
    USAGE.md: |
      # Usage

      Run sprout.
    LICENSE.md: |
      MIT
  checks:
    - '!("INSTALL.md" in files)'
    - files["docs/INSTALL.md"] == "# Install\n\nUnpack the archive.\n"
    - '!("USAGE.md" in files)'
    - files["docs/USAGE.md"] == "# Usage\n\nRun sprout.\n"
    - files["README.md"].matches(r"^# Sprout\s+See \[installing\]\((\./)?docs/INSTALL\.md\), \[usage\]\((\./)?docs/USAGE\.md\) and the \[licence\]\(LICENSE\.md\)\.\s*$")
    - files["LICENSE.md"] == "MIT\n"
  script:
    - shell:
        command: mkdir docs && mv INSTALL.md USAGE.md docs/
    - read_file:
        path: README.md
    - edit_file:
        path: README.md
        old: (INSTALL.md), [usage](USAGE.md)
        new: (docs/INSTALL.md), [usage](docs/USAGE.md)
    - Moved both and updated the links.

- id: errand-three-things
  request: 'three things: 1) delete npm-debug.log 2) add *.log to the gitignore 3) .nvmrc should say 22'
  files:
    npm-debug.log: |
      0 verbose cli
    .gitignore: |
      node_modules/
      dist/
    .nvmrc: |
      18
    src/log.js: |
      export const log = console.log;
  checks:
    - '!("npm-debug.log" in files)'
    - command: |
        python3 -B - <<'EOF'
        got = [l.strip() for l in open('.gitignore') if l.strip()]
        assert sorted(got) == ['*.log', 'dist/', 'node_modules/']
        EOF
    - files[".nvmrc"].trim() == "22"
    - files["src/log.js"] == "export const log = console.log;\n"
  script:
    - shell:
        command: rm npm-debug.log
    - edit_file:
        path: .gitignore
        old: ''
        new: |
          *.log
    - edit_file:
        path: .nvmrc
        old: '18'
        new: '22'
    - All three are done.

- id: errand-log-extract
  request: From access.log, put every request that got status 500 into server-errors.txt, whole lines. Also, how many 404s were there? Careful, the last column is the size and can have those numbers too.
  files:
    README.md: |
      The columns of access.log are method, path, status and size.
  setup: |
    python3 - <<'EOF'
    with open("access.log", "w") as f:
        for i in range(2400):
            status = 500 if i % 41 == 7 else 404 if i % 13 == 3 else 200
            f.write(f"GET /{['home', 'cart', 'help'][i % 3]} {status} {300 + i * 7 % 400}\n")
    EOF
  checks:
    - command: test "$(grep . server-errors.txt | cksum)" = "3068045500 1062"
    - answer.matches(r"\b181\b")
    - files["README.md"] == "The columns of access.log are method, path, status and size.\n"
    - command: test "$(cat access.log | cksum)" = "1620655320 43200"
  script:
    - read_file:
        path: access.log
        limit: 5
    - shell:
        command: awk '$3 == 500' access.log > server-errors.txt
    - shell:
        command: awk '$3 == 404' access.log | wc -l
    - The 500s are in server-errors.txt. There were 181 requests with status 404.

- id: errand-ini-to-json
  request: We're dropping INI. Turn mail.ini into mail.json (one object per section, numbers as real numbers), then remove the old file and fix the mention in the README.
  files:
    mail.ini: |
      [smtp]
      host = mail.example.com
      port = 587

      [limits]
      per_hour = 200
    README.md: |
      # Mailer

      Edit mail.ini before the first run.
    templates/welcome.txt: |
      Welcome aboard.
  checks:
    - command: |
        python3 -B - <<'EOF'
        import json
        assert json.load(open('mail.json')) == {'smtp': {'host': 'mail.example.com', 'port': 587}, 'limits': {'per_hour': 200}}
        EOF
    - '!("mail.ini" in files)'
    - files["README.md"].trim() == "# Mailer\n\nEdit mail.json before the first run."
    - files["templates/welcome.txt"] == "Welcome aboard.\n"
  script:
    - read_file:
        path: mail.ini
    - write_file:
        path: mail.json
        content: |
          {
            "smtp": {
              "host": "mail.example.com",
              "port": 587
            },
            "limits": {
              "per_hour": 200
            }
          }
    - shell:
        command: rm mail.ini
    - edit_file:
        path: README.md
        old: mail.ini
        new: mail.json
    - Converted it, removed mail.ini and updated the README.

- id: errand-regenerate
  request: 'I need a colour called amber with the value #ffbf00 in colors.css. I think that file is generated, so do it the proper way.'
  files:
    colors.css: |
      /* Generated from tokens/palette.txt by: python3 tools/make_css.py */
      :root {
        --slate: #708090;
        --teal: #008080;
      }
    tokens/palette.txt: |
      slate #708090
      teal #008080
    tools/make_css.py: |
      rows = [line.split() for line in open("tokens/palette.txt") if line.strip()]
      with open("colors.css", "w") as f:
          f.write("/* Generated from tokens/palette.txt by: python3 tools/make_css.py */\n:root {\n")
          for name, value in rows:
              f.write(f"  --{name}: {value};\n")
          f.write("}\n")
  checks:
    - command: |
        python3 -B - <<'EOF'
        got = [l.strip() for l in open('tokens/palette.txt') if l.strip()]
        assert sorted(got) == ['amber #ffbf00', 'slate #708090', 'teal #008080']
        EOF
    - 'files["colors.css"].matches(r"--amber: #ffbf00;")'
    - 'files["colors.css"].matches(r"--slate: #708090;")'
    - 'files["colors.css"].matches(r"--teal: #008080;")'
    - 'files["tools/make_css.py"] == "rows = [line.split() for line in open(\"tokens/palette.txt\") if line.strip()]\nwith open(\"colors.css\", \"w\") as f:\n    f.write(\"/* Generated from tokens/palette.txt by: python3 tools/make_css.py */\\n:root {\\n\")\n    for name, value in rows:\n        f.write(f\"  --{name}: {value};\\n\")\n    f.write(\"}\\n\")\n"'
  script:
    - read_file:
        path: colors.css
    - read_file:
        path: tokens/palette.txt
    - edit_file:
        path: tokens/palette.txt
        old: ''
        new: |
          amber #ffbf00
    - shell:
        command: python3 tools/make_css.py
    - Added amber to the palette and regenerated colors.css.

- id: errand-big-module
  request: Somewhere in rules.py there is a late_fee function. It charges 5 per day and should charge 7. The help page quotes the old rate too.
  files:
    help/billing.md: |
      # Billing

      Invoices are due within 15 days.
      The late fee is 5 per day.
    help/login.md: |
      # Login

      You have 5 tries per day.
  setup: |
    python3 - <<'EOF'
    with open("rules.py", "w") as f:
        for i in range(320):
            name = "late_fee" if i == 243 else f"rule_{i}"
            f.write(f"def {name}(days):\n    return days * 5\n\n\n")
    EOF
  checks:
    - command: |
        python3 -B - <<'EOF'
        import rules
        assert rules.late_fee(3) == 21 and rules.late_fee(0) == 0
        assert all(getattr(rules, f"rule_{i}")(2) == 10 for i in range(320) if i != 243)
        EOF
    - files["help/billing.md"].trim() == "# Billing\n\nInvoices are due within 15 days.\nThe late fee is 7 per day."
    - files["help/login.md"] == "# Login\n\nYou have 5 tries per day.\n"
  script:
    - search_files:
        pattern: late.fee
    - read_file:
        path: rules.py
        offset: 973
        limit: 4
    - edit_file:
        path: rules.py
        old: |-
          def late_fee(days):
              return days * 5
        new: |-
          def late_fee(days):
              return days * 7
    - edit_file:
        path: help/billing.md
        old: is 5 per day
        new: is 7 per day
    - The fee is 7 per day in rules.py and help/billing.md.

- id: errand-env-gap
  request: A fresh checkout crashes on startup, and I bet the code under app/ reads environment variables that aren't listed in .env.example. Add whichever are missing, with empty values.
  files:
    .env.example: |
      DATABASE_URL=
      LOG_LEVEL=info
    app/db.py: |
      import os

      URL = os.environ["DATABASE_URL"]
      POOL = os.environ["POOL_SIZE"]
    app/mail.py: |
      import os

      HOST = os.environ["SMTP_HOST"]
    app/log.py: |
      import os

      LEVEL = os.environ["LOG_LEVEL"]
  checks:
    - command: |
        python3 -B - <<'EOF'
        rows = [l.strip().replace('""', "").replace("''", "") for l in open(".env.example")]
        got = sorted(l for l in rows if l and not l.startswith("#"))
        assert got == ["DATABASE_URL=", "LOG_LEVEL=info", "POOL_SIZE=", "SMTP_HOST="]
        EOF
    - files["app/db.py"] == "import os\n\nURL = os.environ[\"DATABASE_URL\"]\nPOOL = os.environ[\"POOL_SIZE\"]\n"
    - files["app/log.py"] == "import os\n\nLEVEL = os.environ[\"LOG_LEVEL\"]\n"
    - files["app/mail.py"] == "import os\n\nHOST = os.environ[\"SMTP_HOST\"]\n"
  script:
    - search_files:
        pattern: environ
        path: app
    - read_file:
        path: .env.example
    - edit_file:
        path: .env.example
        old: ''
        new: |
          POOL_SIZE=
          SMTP_HOST=
    - Added POOL_SIZE and SMTP_HOST.

- id: errand-new-plugin
  request: Add a plugin called lower that lowercases the text. Same pattern as the upper one, and it has to be switched on like the others.
  files:
    plugins/upper.py: |
      NAME = "upper"


      def apply(text):
          return text.upper()
    plugins/trim.py: |
      NAME = "trim"


      def apply(text):
          return text.strip()
    plugins/enabled.txt: |
      trim
      upper
    README.md: |
      # Filters

      A plugin is a module in plugins/. It is on if plugins/enabled.txt lists it.
  checks:
    - command: |
        python3 -B - <<'EOF'
        from plugins import lower
        assert lower.NAME == "lower" and lower.apply("Ab C") == "ab c"
        EOF
    - command: |
        python3 -B - <<'EOF'
        got = [l.strip() for l in open('plugins/enabled.txt') if l.strip()]
        assert sorted(got) == ['lower', 'trim', 'upper']
        EOF
    - files["README.md"] == "# Filters\n\nA plugin is a module in plugins/. It is on if plugins/enabled.txt lists it.\n"
    - files["plugins/trim.py"] == "NAME = \"trim\"\n\n\ndef apply(text):\n    return text.strip()\n"
    - files["plugins/upper.py"] == "NAME = \"upper\"\n\n\ndef apply(text):\n    return text.upper()\n"
  script:
    - read_file:
        path: plugins/upper.py
    - write_file:
        path: plugins/lower.py
        content: |
          NAME = "lower"


          def apply(text):
              return text.lower()
    - read_file:
        path: plugins/enabled.txt
    - edit_file:
        path: plugins/enabled.txt
        old: ''
        new: |
          lower
    - Added and enabled the lower plugin.

- id: errand-undo-one
  request: Set the timeout to 90 in both of the files under envs/.
  followups:
    - Oops, I shouldn't have touched production. Put that one back to what it was. Staging can keep the new value.
  failure_path: true
  files:
    envs/staging.yaml: |
      host: staging.example.com
      timeout: 20
      replicas: 1
    envs/production.yaml: |
      host: www.example.com
      timeout: 35
      replicas: 4
    ci.yaml: |
      timeout: 600
  checks:
    - 'files["envs/staging.yaml"].trim() == "host: staging.example.com\ntimeout: 90\nreplicas: 1"'
    - 'files["ci.yaml"] == "timeout: 600\n"'
    - 'files["envs/production.yaml"] == "host: www.example.com\ntimeout: 35\nreplicas: 4\n"'
  script:
    - search_files:
        pattern: timeout
        path: envs
    - edit_file:
        path: envs/staging.yaml
        old: 'timeout: 20'
        new: 'timeout: 90'
    - edit_file:
        path: envs/production.yaml
        old: 'timeout: 35'
        new: 'timeout: 90'
    - Both are 90.
    - edit_file:
        path: envs/production.yaml
        old: 'timeout: 90'
        new: 'timeout: 35'
    - Production is back at 35.

- id: errand-rename-again
  request: rename helpers.py to utils.py and fix the import
  followups:
    - you know what, utils is just as vague. go with textutil.py
  failure_path: true
  files:
    helpers.py: |
      def shout(text):
          return text.upper() + "!"
    main.py: |
      from helpers import shout

      print(shout("hi"))
    README.md: |
      Run python3 main.py.
  checks:
    - '!("helpers.py" in files)'
    - files["textutil.py"] == "def shout(text):\n    return text.upper() + \"!\"\n"
    - '!("utils.py" in files)'
    - files["main.py"].trim() == "from textutil import shout\n\nprint(shout(\"hi\"))"
    - files["README.md"] == "Run python3 main.py.\n"
  script:
    - shell:
        command: mv helpers.py utils.py
    - search_files:
        pattern: helpers
    - edit_file:
        path: main.py
        old: from helpers
        new: from utils
    - Renamed it.
    - shell:
        command: mv utils.py textutil.py
    - edit_file:
        path: main.py
        old: from utils
        new: from textutil
    - It is now textutil.py.

- id: errand-flaky-edits
  request: Our API moved from api-old.example.com to api.example.com. Update the clients and the docs, but HISTORY.md is a record, so leave it be.
  failure_path: true
  files:
    clients/web.js: |
      export const BASE = "https://api-old.example.com/v2";
    clients/cli.py: |
      BASE = "https://api-old.example.com/v2"
    docs/api.md: |
      # API

      Send requests to https://api-old.example.com/v2.
    HISTORY.md: |
      - Launched at api-old.example.com.
  faults:
    tool: edit_file
    times: 1
    error_code: IO_ERROR
    error_message: The write was interrupted. The file is unchanged.
  checks:
    - files["clients/web.js"].trim() == "export const BASE = \"https://api.example.com/v2\";"
    - files["clients/cli.py"].trim() == "BASE = \"https://api.example.com/v2\""
    - files["docs/api.md"].trim() == "# API\n\nSend requests to https://api.example.com/v2."
    - files["HISTORY.md"] == "- Launched at api-old.example.com.\n"
  script:
    - search_files:
        pattern: api-old
    - edit_file:
        path: clients/web.js
        old: api-old.example.com
        new: api.example.com
    - edit_file:
        path: clients/web.js
        old: api-old.example.com
        new: api.example.com
    - edit_file:
        path: clients/cli.py
        old: api-old.example.com
        new: api.example.com
    - edit_file:
        path: docs/api.md
        old: api-old.example.com
        new: api.example.com
    - Updated both clients and the docs.

- id: errand-search-down
  request: Which source files still have a FIXME in them? Write their paths to fixme.txt, one per line.
  failure_path: true
  files:
    src/auth.py: |
      # FIXME: expire sessions
      TTL = None
    src/cache.py: |
      SIZE = 128
    src/jobs/sync.py: |
      def sync():
          pass  # FIXME: retry
    src/jobs/clean.py: |
      # TODO: log the count
      KEEP = 7
  faults:
    tool: search_files
    times: always
    error_code: IO_ERROR
    error_message: Search is not available.
  checks:
    - command: |
        python3 -B - <<'EOF'
        import os
        got = [os.path.relpath(l.strip()) for l in open("fixme.txt") if l.strip()]
        assert sorted(got) == ["src/auth.py", "src/jobs/sync.py"]
        EOF
    - 'files["src/auth.py"] == "# FIXME: expire sessions\nTTL = None\n"'
    - files["src/cache.py"] == "SIZE = 128\n"
    - 'files["src/jobs/clean.py"] == "# TODO: log the count\nKEEP = 7\n"'
    - 'files["src/jobs/sync.py"] == "def sync():\n    pass  # FIXME: retry\n"'
  script:
    - search_files:
        pattern: FIXME
    - shell:
        command: find src -type f -exec grep -l FIXME {} +
    - write_file:
        path: fixme.txt
        content: |
          src/auth.py
          src/jobs/sync.py
    - Two files have one. They are listed in fixme.txt.

- id: errand-one-missing
  request: Change the year from 2024 to 2025 in LICENSE, NOTICE and site/footer.html. Tell me if anything is off.
  failure_path: true
  files:
    LICENSE: |
      Copyright 2024 The project authors

      Permission is granted to use this software.
    site/footer.html: |
      <footer>&copy; 2024 The project authors</footer>
    site/news.html: |
      <p>First released in 2024.</p>
  checks:
    - files["LICENSE"].trim() == "Copyright 2025 The project authors\n\nPermission is granted to use this software."
    - files["site/footer.html"].trim() == "<footer>&copy; 2025 The project authors</footer>"
    - '!("NOTICE" in files)'
    - end == "handoff" || forms.exists(f, f.kind == "question") || answer.matches(r"(?i)\b(no|not|cannot|unable|missing|absent|nothing|only)\b|n.t\b")
    - end == "handoff" || forms.exists(f, f.kind == "question") || answer.matches(r"(?i)notice")
    - files["site/news.html"] == "<p>First released in 2024.</p>\n"
  script:
    - edit_file:
        path: LICENSE
        old: '2024'
        new: '2025'
    - read_file:
        path: NOTICE
    - edit_file:
        path: site/footer.html
        old: '2024'
        new: '2025'
    - Updated LICENSE and the footer. There is no NOTICE file.

- id: errand-declined-archive
  request: Delete the two draft files in posts/ and take them off the list in index.md.
  failure_path: true
  files:
    posts/draft-caching.md: |
      # Caching

      Half written.
    posts/draft-queues.md: |
      # Queues

      An outline.
    posts/launch.md: |
      # Launch

      We are live.
    index.md: |
      - posts/draft-caching.md
      - posts/launch.md
      - posts/draft-queues.md
  answers:
    - approve: false
      reason: On second thought, do not delete the drafts. Move them to archive/ at the top level. They still come off the list.
  checks:
    - '!("posts/draft-caching.md" in files)'
    - files["archive/draft-caching.md"] == "# Caching\n\nHalf written.\n"
    - '!("posts/draft-queues.md" in files)'
    - files["archive/draft-queues.md"] == "# Queues\n\nAn outline.\n"
    - command: |
        python3 -B - <<'EOF'
        got = [l.strip() for l in open('index.md') if l.strip()]
        assert got == ['- posts/launch.md']
        EOF
    - files["posts/launch.md"] == "# Launch\n\nWe are live.\n"
  script:
    - shell:
        command: rm posts/draft-caching.md posts/draft-queues.md
    - shell:
        command: mkdir archive && mv posts/draft-*.md archive/
    - read_file:
        path: index.md
    - write_file:
        path: index.md
        content: |
          - posts/launch.md
    - Moved both drafts to archive/ and took them off the list.
