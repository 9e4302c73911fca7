# Everyday file and shell tasks of one or two tool calls, written by a model.
# Checks test the end state, and that the other files are unchanged.

- id: small-npm-script
  request: add a "lint" script to package.json that runs eslint src
  files:
    package.json: |
      {
        "name": "tide-widget",
        "version": "0.4.2",
        "scripts": {
          "build": "vite build",
          "test": "vitest run"
        },
        "devDependencies": {
          "eslint": "^9.4.0"
        }
      }
    src/main.js: |
      export const unit = "m";
  checks:
    - command: |
        python3 -B - <<'EOF'
        import json
        assert json.load(open("package.json")) == {
            "name": "tide-widget", "version": "0.4.2",
            "scripts": {"build": "vite build", "test": "vitest run", "lint": "eslint src"},
            "devDependencies": {"eslint": "^9.4.0"}}
        EOF
    - files["src/main.js"] == "export const unit = \"m\";\n"
  script:
    - edit_file:
        path: package.json
        old: '"test": "vitest run"'
        new: |-
          "test": "vitest run",
              "lint": "eslint src"
    - Added the lint script.

- id: small-permission-denied
  request: ./rotate.sh gives me "Permission denied". Make it executable, please.
  files:
    rotate.sh: |
      #!/bin/sh
      echo "rotating logs"
    rotate.conf: |
      keep=7
  setup: chmod 644 rotate.sh rotate.conf
  checks:
    - command: test -x rotate.sh && test ! -x rotate.conf
    - |-
      files["rotate.sh"] == "#!/bin/sh\necho \"rotating logs\"\n" &&
      files["rotate.conf"] == "keep=7\n"
  script:
    - shell:
        command: chmod +x rotate.sh
    - rotate.sh is now executable.

- id: small-host-port
  request: Which host port does the grafana service get in compose.yaml?
  files:
    compose.yaml: |
      services:
        api:
          build: .
          ports:
            - "8081:8080"
        grafana:
          image: grafana/grafana:11.1.0
          ports:
            - "3417:3000"
        cache:
          image: redis:7
  checks:
    - answer.matches(r'\b3417\b')
    - 'files["compose.yaml"] == "services:\n  api:\n    build: .\n    ports:\n      - \"8081:8080\"\n  grafana:\n    image: grafana/grafana:11.1.0\n    ports:\n      - \"3417:3000\"\n  cache:\n    image: redis:7\n"'
  script:
    - read_file:
        path: compose.yaml
    - It is on host port 3417.

- id: small-merge-leftovers
  request: The merge left .orig files all over this project. Delete them, subfolders included.
  files:
    cli.py: |
      import core
    cli.py.orig: |
      import old_core
    core/parse.py: |
      SEP = ';'
    core/parse.py.orig: |
      SEP = ','
    core/io/origin.py: |
      ORIGIN = (0, 0)
    core/io/origin.py.orig: |
      ORIGIN = (1, 1)
  checks:
    - command: test -z "$(find . -name '*.orig')"
    - |-
      files["cli.py"] == "import core\n" &&
      files["core/parse.py"] == "SEP = ';'\n" &&
      files["core/io/origin.py"] == "ORIGIN = (0, 0)\n"
  script:
    - shell:
        command: find . -type f -name '*.orig' -print -delete
    - Deleted three .orig files.

- id: small-base-image
  request: Switch the Dockerfile over to python:3.12-slim.
  files:
    Dockerfile: |
      FROM python:3.9-buster
      WORKDIR /app
      COPY requirements.txt .
      RUN pip install -r requirements.txt
      COPY . .
      CMD ["python", "worker.py"]
    requirements.txt: |
      redis==5.0.4
    worker.py: |
      print("ready")
  checks:
    - command: |
        python3 -B - <<'EOF'
        assert [l.strip() for l in open("Dockerfile") if l.strip() and not l.startswith("#")] == [
            "FROM python:3.12-slim", "WORKDIR /app", "COPY requirements.txt .",
            "RUN pip install -r requirements.txt", "COPY . .", 'CMD ["python", "worker.py"]']
        EOF
    - |-
      files["requirements.txt"] == "redis==5.0.4\n" &&
      files["worker.py"] == "print(\"ready\")\n"
  script:
    - edit_file:
        path: Dockerfile
        old: python:3.9-buster
        new: python:3.12-slim
    - The base image is now python:3.12-slim.

- id: small-count-bounces
  request: how many lines in mail.log have status=bounced?
  setup: |
    python3 -B - <<'EOF'
    with open("mail.log", "w") as f:
        for i in range(1, 412):
            status = "bounced" if i % 11 == 0 else "deferred" if i % 7 == 0 else "sent"
            f.write(f"msg=m{i:04d} to=user{i % 53}@example.com status={status}\n")
    EOF
  checks:
    - answer.matches(r'\b37\b')
    - command: |
        python3 -B - <<'EOF'
        import hashlib
        for path, digest in {
            "mail.log": "f24e3ac57a027376",
        }.items():
            assert hashlib.sha256(open(path, "rb").read()).hexdigest().startswith(digest), path
        EOF
  script:
    - shell:
        command: grep -c status=bounced mail.log
    - 37 lines.

- id: small-move-and-rename
  request: Move scratch_notes.md into docs/ and call it caching.md.
  files:
    scratch_notes.md: |
      # Caching

      Entries expire after ten minutes.
    docs/index.md: |
      # Docs
  checks:
    - '!("scratch_notes.md" in files)'
    - files["docs/caching.md"].trim() == "# Caching\n\nEntries expire after ten minutes."
    - files["docs/index.md"] == "# Docs\n"
  script:
    - shell:
        command: mv scratch_notes.md docs/caching.md
    - Moved it to docs/caching.md.

- id: small-merge-lists
  request: Combine allow-office.txt and allow-vpn.txt into allow.txt, sorted alphabetically and without duplicates. Keep the two originals.
  files:
    allow-office.txt: |
      wiki.example.com
      git.example.com
      print.example.com
      ci.example.com
    allow-vpn.txt: |
      git.example.com
      vault.example.com
      ci.example.com
      admin.example.com
  checks:
    - command: |
        python3 -B - <<'EOF'
        assert open("allow.txt").read().split() == [h + ".example.com" for h in "admin ci git print vault wiki".split()]
        EOF
    - |-
      files["allow-office.txt"] == "wiki.example.com\ngit.example.com\nprint.example.com\nci.example.com\n" &&
      files["allow-vpn.txt"] == "git.example.com\nvault.example.com\nci.example.com\nadmin.example.com\n"
  script:
    - shell:
        command: sort -u allow-office.txt allow-vpn.txt > allow.txt
    - allow.txt has the six hosts.

- id: small-ignore-coverage
  request: I don't want the htmlcov folder showing up in git. Put it in .gitignore.
  files:
    .gitignore: |
      __pycache__/
      .venv/
      *.egg-info/
    htmlcov/index.html: |
      <p>Coverage: 91%</p>
    stats.py: |
      def mean(xs):
          return sum(xs) / len(xs)
  checks:
    - command: |
        python3 -B - <<'EOF'
        import re
        lines = {l.strip() for l in open(".gitignore") if l.strip() and not l.startswith("#")}
        old = {"__pycache__/", ".venv/", "*.egg-info/"}
        assert old < lines
        assert all(re.fullmatch(r"(/|\*\*/)?htmlcov(/\*{0,2})?", l) for l in lines - old)
        EOF
    - |-
      files["htmlcov/index.html"] == "<p>Coverage: 91%</p>\n" &&
      files["stats.py"] == "def mean(xs):\n    return sum(xs) / len(xs)\n"
  script:
    - shell:
        command: echo htmlcov/ >> .gitignore
    - Added htmlcov/ to .gitignore.

- id: small-find-definition
  request: Where is parse_duration defined? I just need the file.
  files:
    jobs/runner.py: |
      from common import parse_duration

      LIMIT = parse_duration("90s")
    common/__init__.py: |
      from .coerce import *
      from .timing import *
    common/timing.py: |
      def format_duration(seconds):
          return f'{seconds}s'
    common/coerce.py: |
      def parse_duration(text):
          return int(text.rstrip('s'))
  checks:
    - answer.matches(r'coerce\.py')
    - |-
      files["jobs/runner.py"] == "from common import parse_duration\n\nLIMIT = parse_duration(\"90s\")\n" &&
      files["common/__init__.py"] == "from .coerce import *\nfrom .timing import *\n" &&
      files["common/timing.py"] == "def format_duration(seconds):\n    return f'{seconds}s'\n" &&
      files["common/coerce.py"] == "def parse_duration(text):\n    return int(text.rstrip('s'))\n"
  script:
    - shell:
        command: grep -rn 'def parse_duration' .
    - common/coerce.py

- id: small-pack-folder
  request: Pack the themes folder up as themes.tar.gz so I can send it to someone.
  files:
    themes/dark.css: |
      body { background: #111; }
    themes/print/plain.css: |
      nav { display: none; }
    todo.txt: |
      send the themes
  checks:
    - command: |
        python3 -B - <<'EOF'
        import os, tarfile
        t = tarfile.open("themes.tar.gz", "r:gz")
        got = {os.path.normpath(m.name).removeprefix("themes/"): t.extractfile(m).read() for m in t if m.isfile()}
        assert got == {p: open("themes/" + p, "rb").read() for p in ("dark.css", "print/plain.css")}
        EOF
    - |-
      files["themes/dark.css"] == "body { background: #111; }\n" &&
      files["themes/print/plain.css"] == "nav { display: none; }\n" &&
      files["todo.txt"] == "send the themes\n"
  script:
    - shell:
        command: tar czf themes.tar.gz themes
    - Created themes.tar.gz.

- id: small-new-module
  request: Create temperature.py with a function c_to_f(celsius) that returns the temperature in Fahrenheit.
  files:
    distance.py: |
      def km_to_miles(km):
          return km * 0.621371
  checks:
    - command: |
        python3 -B - <<'EOF'
        from temperature import c_to_f
        for c, f in (0, 32), (100, 212), (-40, -40), (37, 98.6):
            assert abs(c_to_f(c) - f) < 1e-6
        EOF
    - files["distance.py"] == "def km_to_miles(km):\n    return km * 0.621371\n"
  script:
    - write_file:
        path: temperature.py
        content: |
          def c_to_f(celsius):
              return celsius * 9 / 5 + 32
    - Created temperature.py.
