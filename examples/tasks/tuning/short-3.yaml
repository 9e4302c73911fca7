# Everyday file and shell tasks of one or two tool calls, written by a model.
# Checks test the end state, and that the other files are unchanged.

- id: favour-pin-node
  request: Add an .nvmrc that pins this project to Node 20.11.1.
  files:
    package.json: "{\"name\": \"kiosk\", \"private\": true}\n"
    index.js: "console.log(\"kiosk up\");\n"
  checks:
  - '".nvmrc" in files && files[".nvmrc"].matches(r"^\s*v?20\.11\.1\s*$")'
  - '"package.json" in files && files["package.json"] == "{\"name\": \"kiosk\", \"private\": true}\n"'
  - '"index.js" in files && files["index.js"] == "console.log(\"kiosk up\");\n"'
  script:
  - write_file: {path: .nvmrc, content: "20.11.1\n"}
  - Added .nvmrc with 20.11.1.

- id: favour-pool-size
  request: We keep running out of database connections. Raise the pool size in service.ini to 25.
  files:
    service.ini: |
      [http]
      port = 8080
      workers = 5

      [database]
      name = ledger
      pool_size = 5
      timeout = 15
    logging.ini: "[root]\nlevel = INFO\n"
  checks:
  - command: |
      python3 -B - <<'PY'
      import configparser
      c = configparser.ConfigParser(); c.read("service.ini")
      assert {s: dict(c[s]) for s in c.sections()} == {"http": {"port": "8080", "workers": "5"}, "database": {"name": "ledger", "pool_size": "25", "timeout": "15"}}
      PY
  - '"logging.ini" in files && files["logging.ini"] == "[root]\nlevel = INFO\n"'
  script:
  - edit_file: {path: service.ini, old: pool_size = 5, new: pool_size = 25}
  - The pool size is now 25.

- id: favour-image-version
  request: what version of redis does our compose file run?
  files:
    compose.yaml: |
      services:
        web:
          build: .
          depends_on: [db, cache]
        db:
          image: postgres:15.6
        cache:
          image: redis:7.2.4
    Dockerfile: "FROM python:3.12-slim\nCOPY . /app\n"
  checks:
  - answer.matches(r"7\.2\.4")
  - '"compose.yaml" in files && files["compose.yaml"] == "services:\n  web:\n    build: .\n    depends_on: [db, cache]\n  db:\n    image: postgres:15.6\n  cache:\n    image: redis:7.2.4\n"'
  - '"Dockerfile" in files && files["Dockerfile"] == "FROM python:3.12-slim\nCOPY . /app\n"'
  script:
  - read_file: {path: compose.yaml}
  - It runs Redis 7.2.4.

- id: favour-file-name
  request: contributing.txt is really Markdown, so it should be called CONTRIBUTING.md. Can you fix that?
  files:
    contributing.txt: |
      # Contributing

      Open a pull request against main.
    notice.txt: "Includes third-party icons.\n"
  checks:
  - '"CONTRIBUTING.md" in files && files["CONTRIBUTING.md"] in ["# Contributing\n\nOpen a pull request against main.\n", "# Contributing\n\nOpen a pull request against main."]'
  - '!("contributing.txt" in files)'
  - '"notice.txt" in files && files["notice.txt"] == "Includes third-party icons.\n"'
  script:
  - shell: {command: mv contributing.txt CONTRIBUTING.md}
  - Renamed it to CONTRIBUTING.md.

- id: favour-merge-leftovers
  request: Get rid of the .orig files that my merge tool left in src.
  files:
    src/cart.js: "export const cart = [];\n"
    src/cart.js.orig: "var cart = [];\n"
    src/tax.js: "export const rate = 0.2;\n"
    src/tax.js.orig: "var rate = 0.19;\n"
    src/origin.js: "export const origin = \"https://example.com\";\n"
  checks:
  - '!("src/cart.js.orig" in files)'
  - '!("src/tax.js.orig" in files)'
  - '"src/cart.js" in files && files["src/cart.js"] == "export const cart = [];\n"'
  - '"src/tax.js" in files && files["src/tax.js"] == "export const rate = 0.2;\n"'
  - '"src/origin.js" in files && files["src/origin.js"] == "export const origin = \"https://example.com\";\n"'
  script:
  - shell: {command: rm src/*.orig}
  - Removed the two .orig files.

- id: favour-ignore-folder
  request: Please put the coverage folder in .gitignore too.
  files:
    .gitignore: "node_modules/\n*.log\n"
    coverage/lcov.info: "SF:app.js\nend_of_record\n"
    app.js: "module.exports = {};\n"
  checks:
  - command: |
      python3 -B - <<'PY'
      import re
      rules = [l.strip() for l in open(".gitignore") if l.strip() and not l.startswith("#")]
      new = [r for r in rules if r not in ("node_modules/", "*.log")]
      assert "node_modules/" in rules and "*.log" in rules and new
      assert all(re.fullmatch(r"(/|\*\*/)?coverage(/\*{0,2})?", r) for r in new), new
      PY
  - '"coverage/lcov.info" in files && files["coverage/lcov.info"] == "SF:app.js\nend_of_record\n"'
  - '"app.js" in files && files["app.js"] == "module.exports = {};\n"'
  script:
  - edit_file: {path: .gitignore, old: '', new: "coverage/\n"}
  - Added coverage/ to .gitignore.

- id: favour-spelling
  request: A customer spotted "recieve" on templates/thanks.html. Correct the spelling.
  files:
    templates/thanks.html: |
      <h1>Thank you</h1>
      <p>Your order has been placed.</p>
      <p>You will recieve a confirmation shortly.</p>
    templates/cart.html: "<h1>Your cart</h1>\n"
  checks:
  - '"templates/thanks.html" in files && files["templates/thanks.html"] in ["<h1>Thank you</h1>\n<p>Your order has been placed.</p>\n<p>You will receive a confirmation shortly.</p>\n", "<h1>Thank you</h1>\n<p>Your order has been placed.</p>\n<p>You will receive a confirmation shortly.</p>"]'
  - '"templates/cart.html" in files && files["templates/cart.html"] == "<h1>Your cart</h1>\n"'
  script:
  - edit_file: {path: templates/thanks.html, old: recieve, new: receive}
  - It now reads "receive".

- id: favour-count-entries
  request: How many hosts are in blocklist.txt? It has one per line.
  files:
    allowlist.txt: "www.example.com\ncdn.example.com\n"
  setup: |
    python3 - <<'PY'
    with open("blocklist.txt", "w") as f:
        for i in range(173):
            f.write("ads%d.example.com\n" % (i * 7919 % 9973))
    PY
  checks:
  - answer.matches(r"(^|[^0-9.,]|[^0-9][.,])173(\.0+)?($|[^0-9.,]|[.,]($|[^0-9]))")
  - command: test "$(cksum < blocklist.txt)" = "142221004 3442"
  - '"allowlist.txt" in files && files["allowlist.txt"] == "www.example.com\ncdn.example.com\n"'
  script:
  - shell: {command: wc -l blocklist.txt}
  - There are 173 hosts.

- id: favour-executable
  request: I get "permission denied" when I try ./bin/backup.sh. Make it executable for me, no need to run it.
  files:
    bin/backup.sh: "#!/bin/sh\ncp data.txt data.txt.bak\n"
    data.txt: "alpha\nbeta\n"
  setup: chmod 644 bin/backup.sh data.txt
  checks:
  - command: test -x bin/backup.sh && test -r bin/backup.sh
  - command: test ! -x data.txt
  - '"bin/backup.sh" in files && files["bin/backup.sh"] == "#!/bin/sh\ncp data.txt data.txt.bak\n"'
  - '"data.txt" in files && files["data.txt"] == "alpha\nbeta\n"'
  script:
  - shell: {command: chmod +x bin/backup.sh}
  - It is executable now.

- id: favour-find-definition
  request: Which file defines the RetryPolicy class?
  files:
    app/client.py: |
      from app.net import RetryPolicy

      policy = RetryPolicy()
    app/net/__init__.py: "from .transport import *\n"
    app/net/transport.py: "class RetryPolicy:\n    attempts = 3\n"
    app/policies.py: "class CachePolicy:\n    ttl = 60\n"
  checks:
  - answer.matches(r"transport\.py")
  - '"app/client.py" in files && files["app/client.py"] == "from app.net import RetryPolicy\n\npolicy = RetryPolicy()\n"'
  - '"app/net/__init__.py" in files && files["app/net/__init__.py"] == "from .transport import *\n"'
  - '"app/net/transport.py" in files && files["app/net/transport.py"] == "class RetryPolicy:\n    attempts = 3\n"'
  - '"app/policies.py" in files && files["app/policies.py"] == "class CachePolicy:\n    ttl = 60\n"'
  script:
  - search_files: {pattern: class RetryPolicy}
  - It is defined in app/net/transport.py.

- id: favour-last-commit
  request: Remind me, what was the message of the last commit here?
  files:
    api.py: "def ping(): return 1\n"
    README.md: "# Hooks\n"
  setup: |
    git init -q .
    git symbolic-ref HEAD refs/heads/main
    git config user.name dev
    git config user.email dev@example.com
    git add -A
    git commit -qm 'Initial import'
    echo 'def pong(): return 2' >> api.py
    git commit -qam 'Throttle webhook deliveries'
  checks:
  - answer.matches(r"(?i)throttle webhook deliveries")
  - command: test "$(git rev-list --count HEAD)" = 2
  - '"api.py" in files && files["api.py"] == "def ping(): return 1\ndef pong(): return 2\n"'
  - '"README.md" in files && files["README.md"] == "# Hooks\n"'
  script:
  - shell: {command: git log -1 --format=%s}
  - It was "Throttle webhook deliveries".

- id: favour-copy-sample
  request: I need my own settings.conf. Just make it a copy of the sample one for now.
  files:
    settings.sample.conf: |
      # Local settings
      APP_PORT=4000
      MAIL_FROM=noreply@example.com
      LOG_LEVEL=info
    run.sh: |
      #!/bin/sh
      . ./settings.conf
      echo "$APP_PORT"
  checks:
  - '"settings.conf" in files && files["settings.conf"] in ["# Local settings\nAPP_PORT=4000\nMAIL_FROM=noreply@example.com\nLOG_LEVEL=info\n", "# Local settings\nAPP_PORT=4000\nMAIL_FROM=noreply@example.com\nLOG_LEVEL=info"]'
  - '"settings.sample.conf" in files && files["settings.sample.conf"] == "# Local settings\nAPP_PORT=4000\nMAIL_FROM=noreply@example.com\nLOG_LEVEL=info\n"'
  - '"run.sh" in files && files["run.sh"] == "#!/bin/sh\n. ./settings.conf\necho \"$APP_PORT\"\n"'
  script:
  - shell: {command: cp settings.sample.conf settings.conf}
  - Copied the sample to settings.conf.
