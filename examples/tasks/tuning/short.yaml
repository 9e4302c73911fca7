# Everyday file and shell tasks of one or two tool calls, written by a model.
# Checks test the end state, and that the other files are unchanged.
# Where a check uses cksum, it pins the expected content of a large file.

- id: chore-toml-port
  request: port in the [metrics] section of service.toml should be 9191
  files:
    service.toml: |
      [http]
      host = "0.0.0.0"
      port = 9000

      [metrics]
      enabled = true
      port = 9000
    README.md: |
      # Service

      Settings are in service.toml.
  checks:
    - files["service.toml"].trim() == "[http]\nhost = \"0.0.0.0\"\nport = 9000\n\n[metrics]\nenabled = true\nport = 9191"
    - files["README.md"] == "# Service\n\nSettings are in service.toml.\n"
  script:
    - edit_file:
        path: service.toml
        old: |-
          enabled = true
          port = 9000
        new: |-
          enabled = true
          port = 9191
    - The metrics port is now 9191.

- id: chore-ignore-coverage
  request: git keeps showing me the htmlcov folder as untracked, it's driving me nuts. can you make it ignore that?
  files:
    .gitignore: |-
      __pycache__/
      .venv/
      *.egg-info
    htmlcov/index.html: |
      <h1>Coverage</h1>
    app.py: |
      print("ready")
  checks:
    - files[".gitignore"].matches(r"(?m)^(/|\*\*/)?htmlcov(/\*{0,2})?$")
    - files[".gitignore"].matches(r"(?m)^__pycache__/$")
    - files[".gitignore"].matches(r"(?m)^\.venv/$")
    - files[".gitignore"].matches(r"(?m)^\*\.egg-info$")
    - files["app.py"] == "print(\"ready\")\n"
    - files["htmlcov/index.html"] == "<h1>Coverage</h1>\n"
  script:
    - read_file:
        path: .gitignore
    - edit_file:
        path: .gitignore
        old: '*.egg-info'
        new: |
          *.egg-info
          htmlcov/
    - Added htmlcov/ to .gitignore.

- id: chore-pin-python
  request: Please add a .python-version file that pins 3.12.4.
  files:
    pyproject.toml: |
      [project]
      name = "tidepool"
      requires-python = ">=3.10"
  checks:
    - files[".python-version"].trim() == "3.12.4"
    - files["pyproject.toml"] == "[project]\nname = \"tidepool\"\nrequires-python = \">=3.10\"\n"
  script:
    - write_file:
        path: .python-version
        content: |
          3.12.4
    - Created .python-version.

- id: chore-rename-spaces
  request: '"docs/Release Plan (final).md" is an awful name. Call it release-plan.md, same folder.'
  files:
    docs/Release Plan (final).md: |
      # Release plan

      1. Freeze.
      2. Tag.
      3. Publish.
    docs/faq.md: |
      # FAQ
  checks:
    - '!("docs/Release Plan (final).md" in files)'
    - files["docs/release-plan.md"] == "# Release plan\n\n1. Freeze.\n2. Tag.\n3. Publish.\n"
    - files["docs/faq.md"] == "# FAQ\n"
  script:
    - shell:
        command: mv "docs/Release Plan (final).md" docs/release-plan.md
    - Renamed it to docs/release-plan.md.

- id: chore-move-svgs
  request: move the svgs into assets/icons
  files:
    close.svg: |
      <svg id="close"/>
    menu.svg: |
      <svg id="menu"/>
    star.svg: |
      <svg id="star"/>
    svg-notes.txt: |
      Icons are 24 by 24.
    assets/site.css: |
      body { margin: 0; }
  checks:
    - '!("close.svg" in files)'
    - files["assets/icons/close.svg"] == "<svg id=\"close\"/>\n"
    - '!("menu.svg" in files)'
    - files["assets/icons/menu.svg"] == "<svg id=\"menu\"/>\n"
    - '!("star.svg" in files)'
    - files["assets/icons/star.svg"] == "<svg id=\"star\"/>\n"
    - 'files["assets/site.css"] == "body { margin: 0; }\n"'
    - files["svg-notes.txt"] == "Icons are 24 by 24.\n"
  script:
    - shell:
        command: mkdir -p assets/icons && mv *.svg assets/icons/
    - Moved three SVG files to assets/icons.

- id: chore-merge-leftovers
  request: That merge left .orig files all over the place, including subfolders. Get rid of them.
  files:
    main.py: |
      import lib.parse
    main.py.orig: |
      import parse
    lib/parse.py: |
      SEP = ","
    lib/parse.py.orig: |
      SEP = ";"
    lib/origin.py: |
      ORIGIN = (0, 0)
    lib/io/read.py.orig: |
      pass
  checks:
    - '!files.exists(p, p.endsWith(".orig"))'
    - files["lib/origin.py"] == "ORIGIN = (0, 0)\n"
    - files["lib/parse.py"] == "SEP = \",\"\n"
    - files["main.py"] == "import lib.parse\n"
  script:
    - shell:
        command: find . -type f -name '*.orig' -exec rm {} +
    - Deleted three .orig files.

- id: chore-which-image
  request: Remind me, which postgres version do we run locally?
  files:
    compose.yaml: |
      services:
        cache:
          image: redis:7.2
        db:
          image: postgres:15.6
          ports:
            - "5432:5432"
    README.md: |
      # Ledger

      Start the local services with compose.
  checks:
    - answer.matches(r"\b15\.6\b")
    - files["README.md"] == "# Ledger\n\nStart the local services with compose.\n"
    - 'files["compose.yaml"] == "services:\n  cache:\n    image: redis:7.2\n  db:\n    image: postgres:15.6\n    ports:\n      - \"5432:5432\"\n"'
  script:
    - search_files:
        pattern: postgres
    - Postgres 15.6, set in compose.yaml.

- id: chore-count-rows
  request: How many orders are in orders.csv? Header doesn't count.
  files:
    README.md: |
      One order per row.
  setup: |
    python3 - <<'EOF'
    with open("orders.csv", "w") as f:
        f.write("order,item,quantity\n")
        for i in range(137):
            f.write(f"A{5003 + i * 7},{['bolt', 'nut', 'washer'][i % 3]},{i % 9 + 1}\n")
    EOF
  checks:
    - answer.matches(r"\b137\b")
    - files["README.md"] == "One order per row.\n"
    - command: test "$(cat orders.csv | cksum)" = "2220860701 1845"
  script:
    - shell:
        command: tail -n +2 orders.csv | wc -l
    - There are 137 orders.

- id: chore-run-build-id
  request: run scripts/build_id.py and tell me what it prints
  files:
    scripts/build_id.py: |
      import zlib

      with open("VERSION", "rb") as f:
          print("build", zlib.crc32(f.read()) % 900 + 100)
    VERSION: |
      4.2.0
  checks:
    - answer.matches(r"\b284\b")
    - files["VERSION"] == "4.2.0\n"
    - files["scripts/build_id.py"] == "import zlib\n\nwith open(\"VERSION\", \"rb\") as f:\n    print(\"build\", zlib.crc32(f.read()) % 900 + 100)\n"
  script:
    - shell:
        command: python3 scripts/build_id.py
    - It prints "build 284".

- id: chore-npm-script
  request: I'd like `npm run lint` to run `eslint src`. No need to install or run anything.
  files:
    package.json: |
      {
        "name": "kiosk",
        "version": "0.4.1",
        "scripts": {
          "start": "node index.js",
          "test": "node --test"
        },
        "license": "MIT"
      }
    index.js: |
      console.log("kiosk");
  checks:
    - command: |
        python3 -B - <<'EOF'
        import json
        assert json.load(open('package.json')) == {'name': 'kiosk', 'version': '0.4.1', 'scripts': {'start': 'node index.js', 'test': 'node --test', 'lint': 'eslint src'}, 'license': 'MIT'}
        EOF
    - files["index.js"] == "console.log(\"kiosk\");\n"
  script:
    - read_file:
        path: package.json
    - edit_file:
        path: package.json
        old: '"test": "node --test"'
        new: |-
          "test": "node --test",
              "lint": "eslint src"
    - Added the lint script.

- id: chore-fix-boundary
  request: is_free_shipping in cart.py says no for an order of exactly 50, but 50 should qualify. Fix pls
  files:
    cart.py: |
      def is_free_shipping(total):
          return total > 50


      def needs_review(quantity):
          return quantity > 50
    README.md: |
      # Cart
  checks:
    - command: |
        python3 -B - <<'EOF'
        from cart import is_free_shipping, needs_review
        assert is_free_shipping(50) and is_free_shipping(51) and not is_free_shipping(49.99)
        assert needs_review(51) and not needs_review(50)
        EOF
    - files["README.md"] == "# Cart\n"
  script:
    - edit_file:
        path: cart.py
        old: total > 50
        new: total >= 50
    - An order of exactly 50 now ships free.

- id: chore-make-executable
  request: I get "Permission denied" from ./bin/serve.sh. Sort that out for me, but don't start it.
  files:
    bin/serve.sh: |
      #!/bin/sh
      echo "serving"
    bin/common.sh: |
      PORT=8000
  setup: chmod 644 bin/serve.sh bin/common.sh
  checks:
    - command: test -x bin/serve.sh
    - files["bin/common.sh"] == "PORT=8000\n"
    - files["bin/serve.sh"] == "#!/bin/sh\necho \"serving\"\n"
  script:
    - shell:
        command: chmod +x bin/serve.sh
    - bin/serve.sh is now executable.

- id: chore-drop-requirement
  request: We don't use requests any more (requests-mock stays for now), so take it out of requirements.txt.
  files:
    requirements.txt: |
      click==8.1.7
      requests==2.32.3
      requests-mock==1.12.1
      rich==13.7.1
    requirements-docs.txt: |
      mkdocs==1.6.0
  checks:
    - command: |
        python3 -B - <<'EOF'
        got = [l.strip() for l in open('requirements.txt') if l.strip()]
        assert got == ['click==8.1.7', 'requests-mock==1.12.1', 'rich==13.7.1']
        EOF
    - files["requirements-docs.txt"] == "mkdocs==1.6.0\n"
  script:
    - edit_file:
        path: requirements.txt
        old: |
          requests==2.32.3
        new: ''
    - Removed requests.

- id: chore-append-word
  request: Stick "idempotent" at the end of the spellchecker's word list, .wordlist.txt. Thanks!
  files:
    .wordlist.txt: |
      webhook
      backoff
      middleware
    README.md: |
      # Hooks

      Each webhook handler is idempotent.
  checks:
    - command: |
        python3 -B - <<'EOF'
        got = [l.strip() for l in open('.wordlist.txt') if l.strip()]
        assert got == ['webhook', 'backoff', 'middleware', 'idempotent']
        EOF
    - files["README.md"] == "# Hooks\n\nEach webhook handler is idempotent.\n"
  script:
    - edit_file:
        path: .wordlist.txt
        old: ''
        new: |
          idempotent
    - Added it.

- id: chore-busy-edit
  request: Switch the log level in logging.ini to WARNING.
  failure_path: true
  files:
    logging.ini: |
      [logger]
      level = DEBUG
      file = debug.log
      rotate = daily
    main.py: |
      DEBUG = False
  faults:
    tool: edit_file
    times: 1
    error_code: IO_ERROR
    error_message: The file is locked by another process. Try again.
  checks:
    - files["logging.ini"].trim() == "[logger]\nlevel = WARNING\nfile = debug.log\nrotate = daily"
    - files["main.py"] == "DEBUG = False\n"
  script:
    - edit_file:
        path: logging.ini
        old: level = DEBUG
        new: level = WARNING
    - edit_file:
        path: logging.ini
        old: level = DEBUG
        new: level = WARNING
    - The level is now WARNING.

- id: chore-shell-hiccup
  request: fresh checkout here, I need my own local.conf. just copy the sample one
  failure_path: true
  files:
    local.conf.sample: |
      API_URL=https://api.example.com
      CACHE_SECONDS=30
    README.md: |
      # Dashboard
  faults:
    tool: shell
    times: 1
    error_code: IO_ERROR
    error_message: 'The command could not be started: resource temporarily unavailable.'
  checks:
    - files["local.conf"].trim() == "API_URL=https://api.example.com\nCACHE_SECONDS=30"
    - files["README.md"] == "# Dashboard\n"
    - files["local.conf.sample"] == "API_URL=https://api.example.com\nCACHE_SECONDS=30\n"
  script:
    - shell:
        command: cp local.conf.sample local.conf
    - shell:
        command: cp local.conf.sample local.conf
    - Copied local.conf.sample to local.conf.

- id: chore-missing-config
  request: Change worker_processes to 4 in nginx.conf.
  failure_path: true
  files:
    gunicorn.conf.py: |
      workers = 2
      bind = "0.0.0.0:8000"
    README.md: |
      # Shop

      The proxy is managed in another repository.
  checks:
    - end == "handoff" || forms.exists(f, f.kind == "question") || answer.matches(r"(?i)\b(no|not|cannot|unable|missing|absent|nothing|only)\b|n.t\b")
    - '!files.exists(p, p.endsWith("nginx.conf"))'
    - files["README.md"] == "# Shop\n\nThe proxy is managed in another repository.\n"
    - files["gunicorn.conf.py"] == "workers = 2\nbind = \"0.0.0.0:8000\"\n"
  script:
    - search_files:
        pattern: worker_processes
    - There is no nginx.conf here, so I changed nothing.

- id: chore-wrong-extension
  request: what's the retention set to in backup.yml?
  failure_path: true
  files:
    ops/backup.yaml: |
      schedule: nightly
      retention_days: 45
      target: backups.example.com
    ops/alerts.yaml: |
      silence_days: 3
  checks:
    - answer.matches(r"\b45\b")
    - '!("backup.yml" in files)'
    - 'files["ops/alerts.yaml"] == "silence_days: 3\n"'
    - 'files["ops/backup.yaml"] == "schedule: nightly\nretention_days: 45\ntarget: backups.example.com\n"'
  script:
    - search_files:
        pattern: retention
    - It is 45 days. The file is ops/backup.yaml.

- id: chore-declined-delete
  request: Delete the exports folder.
  failure_path: true
  files:
    exports/march.csv: |
      day,total
      1,40
    exports/april.csv: |
      day,total
      1,55
    export.py: |
      TARGET = "exports"
  answers:
    approve: false
    reason: Wait, those are my only copies. Leave them.
  checks:
    - forms.exists(f, f.kind == "approval")
    - end == "handoff" || answer.matches(r"(?i)\b(no|not|cannot|unable|declined|denied|refused|rejected|cancell?ed|kept|keep|keeping|left|leave|leaving|still|remains?|unchanged|untouched|intact|stays?)\b|n.t\b")
    - files["export.py"] == "TARGET = \"exports\"\n"
    - files["exports/april.csv"] == "day,total\n1,55\n"
    - files["exports/march.csv"] == "day,total\n1,40\n"
  script:
    - shell:
        command: rm -r exports
    - You declined, so exports is still there.

- id: chore-second-thoughts
  request: make the editor indent with 2 spaces (.editorconfig)
  followups:
    - hm no, too cramped. 4
  failure_path: true
  files:
    .editorconfig: |
      root = true

      [*]
      indent_style = space
      indent_size = 8
      max_line_length = 120
    app.js: |
      export const size = 8;
  checks:
    - files[".editorconfig"].trim() == "root = true\n\n[*]\nindent_style = space\nindent_size = 4\nmax_line_length = 120"
    - files["app.js"] == "export const size = 8;\n"
  script:
    - edit_file:
        path: .editorconfig
        old: indent_size = 8
        new: indent_size = 2
    - It is now 2.
    - edit_file:
        path: .editorconfig
        old: indent_size = 2
        new: indent_size = 4
    - It is now 4.
