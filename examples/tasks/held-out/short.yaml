# Held-out tasks of one or two tool calls, written by a model that had not seen the engine or the other cases.
# Do not tune on them. Each is judged by its end state, and its last check covers the files that must not change.

- id: slight-node-engine
  request: package.json should require node >=20 now, can you update the engines field?
  files:
    package.json: |
      {
        "name": "tide-chart",
        "version": "1.18.0",
        "engines": {
          "node": ">=18"
        },
        "main": "index.js"
      }
    index.js: |
      module.exports = require('./package.json').version;
  checks:
  - command: |
      python3 -B - <<'EOF'
      import json, re
      p = json.load(open("package.json"))
      assert re.fullmatch(r">= ?20(\.0){0,2}", p.pop("engines")["node"])
      assert p == {"name": "tide-chart", "version": "1.18.0", "main": "index.js"}
      EOF
  - files["index.js"] == "module.exports = require('./package.json').version;\n"
  script:
  - edit_file:
      path: package.json
      old: '>=18'
      new: '>=20'
  - It now requires node >=20.

- id: slight-permission-denied
  request: ./rotate.sh gives me permission denied. Make it executable.
  files:
    rotate.sh: |
      #!/bin/sh
      echo rotating
    rotate.conf: |
      keep=7
  setup: |
    chmod 644 rotate.sh rotate.conf
  checks:
  - command: test -x rotate.sh && test ! -x rotate.conf
  - files["rotate.sh"] == "#!/bin/sh\necho rotating\n" && files["rotate.conf"] == "keep=7\n"
  script:
  - shell:
      command: chmod +x rotate.sh
  - rotate.sh is executable.

- id: slight-move-diagram
  request: move flow.svg into docs/img (that folder doesn't exist yet)
  files:
    flow.svg: |
      <svg width="40" height="20"></svg>
    docs/intro.md: |
      # Intro
  checks:
  - '!("flow.svg" in files)'
  - files["docs/img/flow.svg"] == "<svg width=\"40\" height=\"20\"></svg>\n"
  - files["docs/intro.md"] == "# Intro\n"
  script:
  - shell:
      command: mkdir -p docs/img && mv flow.svg docs/img/
  - Moved to docs/img/flow.svg.

- id: slight-where-defined
  request: Which file defines the function parse_duration?
  files:
    app/cli.py: |
      from app import *

      print(parse_duration('5m'))
    app/units.py: |
      def parse_size(s):
          return int(s[:-1]) * 1024
    app/convert.py: |
      def parse_duration(s):
          return int(s[:-1]) * 60
    app/__init__.py: |
      from .units import *
      from .convert import *
  checks:
  - answer.matches("convert\\.py")
  - files["app/cli.py"] == "from app import *\n\nprint(parse_duration('5m'))\n" && files["app/units.py"] == "def parse_size(s):\n    return int(s[:-1]) * 1024\n" && files["app/convert.py"] == "def parse_duration(s):\n    return int(s[:-1]) * 60\n" && files["app/__init__.py"] == "from .units import *\nfrom .convert import *\n"
  script:
  - search_files:
      pattern: def parse_duration
  - It is defined in app/convert.py.

- id: slight-merge-leftovers
  request: Clean up the .orig files the merge left behind, including the ones in subfolders.
  files:
    main.c: |
      int main(void) { return 0; }
    main.c.orig: |
      old
    lib/ring.c: |
      int ring;
    lib/ring.c.orig: |
      old
    lib/io/port.h.orig: |
      old
    lib/origin.h: |
      #define ORIGIN 0
  checks:
  - '!files.exists(f, f.endsWith(".orig"))'
  - files["main.c"] == "int main(void) { return 0; }\n" && files["lib/ring.c"] == "int ring;\n" && files["lib/origin.h"] == "#define ORIGIN 0\n"
  script:
  - shell:
      command: find . -name '*.orig' -delete
  - Removed three .orig files.

- id: slight-count-bounced
  request: How many rows in deliveries.csv have the status bounced?
  files:
    README.md: |
      Mail delivery export.
  setup: |
    python3 - <<'EOF'
    with open("deliveries.csv", "w") as f:
        f.write("id,address,status\n")
        for i in range(1, 260):
            f.write(f"m{i:04},user{i}@example.com,{'bounced' if i % 7 == 0 else 'sent'}\n")
    EOF
  checks:
  - answer.matches("\\b37\\b")
  - command: |
      python3 -B - <<'EOF'
      import hashlib
      for path, digest in {
          'README.md': '3c3db9c3d835afd07cfc0ffe1c34ad40d69c851be83e2e23c3816e486fd61cb3',
          'deliveries.csv': '63dbf517537282d8074152e98cb7304b68cf54a6e1f49a4ee2150d3dbdc894a2',
      }.items():
          assert hashlib.sha256(open(path, 'rb').read()).hexdigest() == digest, path
      EOF
  script:
  - shell:
      command: grep -c ',bounced$' deliveries.csv
  - 37 rows bounced.

- id: slight-add-requirement
  request: Add httpx pinned at 0.27.2 to requirements.txt
  files:
    requirements.txt: |
      click==8.1.7
      rich==13.7.1
    requirements-dev.txt: |
      pytest==8.2.0
  checks:
  - command: |
      python3 -B - <<'EOF'
      assert sorted(open("requirements.txt").read().split()) == ["click==8.1.7", "httpx==0.27.2", "rich==13.7.1"]
      EOF
  - files["requirements-dev.txt"] == "pytest==8.2.0\n"
  script:
  - shell:
      command: echo httpx==0.27.2 >> requirements.txt
  - Added httpx==0.27.2.

- id: slight-new-branch
  request: Start a new branch called fix/empty-cart and switch to it.
  files:
    cart.py: |
      items = []
  setup: |
    git init -q .
    git symbolic-ref HEAD refs/heads/main
    git config user.name Dev
    git config user.email dev@example.com
    git add -A
    git commit -qm 'Initial import'
  checks:
  - command: test "$(git symbolic-ref --short HEAD)" = fix/empty-cart && test "$(git rev-parse HEAD)" = "$(git rev-parse main)"
  - files["cart.py"] == "items = []\n"
  script:
  - shell:
      command: git checkout -b fix/empty-cart
  - You are on fix/empty-cart.

- id: slight-unique-tags
  request: I need the lines of tags.txt in alphabetical order with no repeats, saved as tags-clean.txt.
  files:
    tags.txt: |
      queue
      cache
      auth
      queue
      metrics
      cache
      billing
      auth
      search
  checks:
  - command: |
      python3 -B - <<'EOF'
      assert open("tags-clean.txt").read().strip().splitlines() == ["auth", "billing", "cache", "metrics", "queue", "search"]
      EOF
  - files["tags.txt"] == "queue\ncache\nauth\nqueue\nmetrics\ncache\nbilling\nauth\nsearch\n"
  script:
  - shell:
      command: sort -u tags.txt > tags-clean.txt
  - Saved six tags.

- id: slight-drop-breakpoint
  request: Oops, I left a breakpoint() in fare.py. Take it out please.
  files:
    fare.py: |
      def fare(km, night):
          base = 3 + 2 * km
          breakpoint()
          if night:
              base += 5
          return base
    zones.txt: |
      north
      south
  checks:
  - '!files["fare.py"].contains("breakpoint")'
  - command: |
      python3 -B - <<'EOF'
      from fare import fare
      assert (fare(2, False), fare(2, True)) == (7, 12)
      EOF
  - files["zones.txt"] == "north\nsouth\n"
  script:
  - edit_file:
      path: fare.py
      old: |2
            breakpoint()
      new: ''
  - Removed it.

- id: slight-pack-themes
  request: Pack the themes folder into themes.tar.gz so I can send it to someone. Keep the folder.
  files:
    themes/dark.css: |
      body { color: white; }
    themes/print/a4.css: |
      @page { size: A4; }
    private.txt: |
      Not for sharing.
  checks:
  - command: |
      python3 -B - <<'EOF'
      import tarfile
      t = tarfile.open("themes.tar.gz", "r:gz")
      got = {m.name.split("/")[-1]: t.extractfile(m).read() for m in t if m.isfile()}
      assert got == {"dark.css": open("themes/dark.css", "rb").read(), "a4.css": open("themes/print/a4.css", "rb").read()}
      EOF
  - 'files["themes/dark.css"] == "body { color: white; }\n" && files["themes/print/a4.css"] == "@page { size: A4; }\n" && files["private.txt"] == "Not for sharing.\n"'
  script:
  - shell:
      command: tar czf themes.tar.gz themes
  - Created themes.tar.gz.

- id: slight-host-port
  request: what host port is the mail service published on in compose.yaml?
  files:
    compose.yaml: |
      services:
        web:
          build: .
          ports:
            - "8081:80"
        mail:
          image: registry.example.com/mail:2
          ports:
            - "2526:25"
        cache:
          image: registry.example.com/cache:7
          ports:
            - "6380:6379"
  checks:
  - answer.matches("\\b2526\\b")
  - 'files["compose.yaml"] == "services:\n  web:\n    build: .\n    ports:\n      - \"8081:80\"\n  mail:\n    image: registry.example.com/mail:2\n    ports:\n      - \"2526:25\"\n  cache:\n    image: registry.example.com/cache:7\n    ports:\n      - \"6380:6379\"\n"'
  script:
  - read_file:
      path: compose.yaml
  - Host port 2526.
