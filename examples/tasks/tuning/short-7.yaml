# Everyday file and shell tasks of one or two tool calls, written by a model.
# Checks test the end state, and that the other files are unchanged.

- id: minor-base-image
  request: Move the Dockerfile over to node 22, still the alpine variant.
  files:
    Dockerfile: |
      FROM node:18-alpine
      WORKDIR /app
      COPY . .
      EXPOSE 8018
      CMD ["node", "index.js"]
    index.js: |
      console.log("up");
  checks:
    - command: |
        python3 -B - <<'EOF'
        got = [l.rstrip() for l in open('Dockerfile') if l.strip()]
        assert got == ['FROM node:22-alpine', 'WORKDIR /app', 'COPY . .', 'EXPOSE 8018', 'CMD ["node", "index.js"]'], got
        EOF
    - files["index.js"] == "console.log(\"up\");\n"
  script:
    - edit_file:
        path: Dockerfile
        old: node:18-alpine
        new: node:22-alpine
    - The base image is node:22-alpine.

- id: minor-upload-limit
  request: Uploads fail with 413. Let nginx.conf accept bodies up to 50m.
  files:
    nginx.conf: |
      server {
          listen 80;
          server_name files.example.com;
          client_max_body_size 2m;
          client_body_timeout 2m;
      }
    mime.types: |
      types { text/html html; }
  checks:
    - files['nginx.conf'].matches(r'^server \{\s+listen 80;\s+server_name files.example.com;\s+client_max_body_size 50[mM];\s+client_body_timeout 2m;\s+\}\s*$')
    - files["mime.types"] == "types { text/html html; }\n"
  script:
    - edit_file:
        path: nginx.conf
        old: size 2m
        new: size 50m
    - The limit is 50m.

- id: minor-tick-item
  request: tick off the passport item in packing.md
  files:
    packing.md: |
      # Packing

      - [x] Charger
      - [ ] Rain jacket
      - [ ] Passport
      - [ ] Adapter
    route.md: |
      Lisbon, then Porto.
  checks:
    - files['packing.md'].matches(r'^# Packing\s+- \[x\] Charger\n- \[ \] Rain jacket\n- \[[xX]\] Passport\n- \[ \] Adapter\s*$')
    - files["route.md"] == "Lisbon, then Porto.\n"
  script:
    - edit_file:
        path: packing.md
        old: '[ ] Passport'
        new: '[x] Passport'
    - Passport is ticked.

- id: minor-cron-hour
  request: In jobs.cron, the vacuum job should run at 04:15 every day instead of 02:00.
  files:
    jobs.cron: |
      0 2 * * * bin/snapshot
      0 2 * * * bin/vacuum
      */10 * * * * bin/poll
    NOTES: |
      Times are UTC.
  checks:
    - files['jobs.cron'].matches(r'^0 2 \* \* \* bin/snapshot\n15 +0?4 +\* +\* +\* +bin/vacuum\n\*/10 \* \* \* \* bin/poll\s*$')
    - files["NOTES"] == "Times are UTC.\n"
  script:
    - edit_file:
        path: jobs.cron
        old: 0 2 * * * bin/vacuum
        new: 15 4 * * * bin/vacuum
    - vacuum runs at 04:15.

- id: minor-drop-requirement
  request: We don't use six any more, take it out of requirements.txt.
  files:
    requirements.txt: |
      attrs==23.2.0
      libsixel-python==0.5.0
      six==1.16.0
      urllib3==2.2.1
    requirements-dev.txt: |
      pytest==8.1.1
  checks:
    - command: |
        python3 -B - <<'EOF'
        got = [l.rstrip() for l in open('requirements.txt') if l.strip()]
        assert got == ['attrs==23.2.0', 'libsixel-python==0.5.0', 'urllib3==2.2.1'], got
        EOF
    - files["requirements-dev.txt"] == "pytest==8.1.1\n"
  script:
    - edit_file:
        path: requirements.txt
        old: |
          six==1.16.0
        new: ''
    - six is removed.

- id: minor-npm-script
  request: Add a "format" script to package.json that runs prettier --write src
  files:
    package.json: |
      {
        "name": "tidepool",
        "scripts": {
          "start": "node src/main.js"
        }
      }
    src/main.js: |
      console.log(1);
  checks:
    - command: |
        python3 -B - <<'EOF'
        import json
        assert json.load(open('package.json')) == {'name': 'tidepool', 'scripts': {'start': 'node src/main.js', 'format': 'prettier --write src'}}
        EOF
    - files["src/main.js"] == "console.log(1);\n"
  script:
    - edit_file:
        path: package.json
        old: '"node src/main.js"'
        new: |-
          "node src/main.js",
              "format": "prettier --write src"
    - Added the format script.

- id: minor-worker-replicas
  request: Scale the worker to 6 replicas in values.yaml. Leave web as it is.
  files:
    values.yaml: |
      web:
        replicas: 2
        port: 8080
      worker:
        replicas: 2
        queue: mail
    Chart.yaml: |
      name: mailer
      version: 0.3.0
  checks:
    - command: |
        python3 -B - <<'EOF'
        got = [l.rstrip() for l in open('values.yaml') if l.strip()]
        assert got == ['web:', '  replicas: 2', '  port: 8080', 'worker:', '  replicas: 6', '  queue: mail'], got
        EOF
    - 'files["Chart.yaml"] == "name: mailer\nversion: 0.3.0\n"'
  script:
    - edit_file:
        path: values.yaml
        old: |-
          worker:
            replicas: 2
        new: |-
          worker:
            replicas: 6
    - The worker has 6 replicas.

- id: minor-rust-edition
  request: Set the edition in Cargo.toml to 2021
  files:
    Cargo.toml: |
      [package]
      name = "quill"
      version = "0.4.2"
      edition = "2018"

      [dependencies]
      serde = "1"
    src/main.rs: |
      fn main() {}
  checks:
    - command: |
        python3 -B - <<'EOF'
        got = [l.rstrip() for l in open('Cargo.toml') if l.strip()]
        assert got == ['[package]', 'name = "quill"', 'version = "0.4.2"', 'edition = "2021"', '[dependencies]', 'serde = "1"'], got
        EOF
    - files["src/main.rs"] == "fn main() {}\n"
  script:
    - edit_file:
        path: Cargo.toml
        old: '2018'
        new: '2021'
    - The edition is 2021.

- id: minor-footer-colour
  request: 'The footer text is too faint. Make its color #444444 in theme.css.'
  files:
    theme.css: |
      .hint {
        color: #bbbbbb;
      }

      footer {
        color: #bbbbbb;
        padding: 1rem;
      }
    index.html: |
      <footer>Thanks</footer>
  checks:
    - command: |
        python3 -B - <<'EOF'
        got = [l.rstrip() for l in open('theme.css') if l.strip()]
        assert got == ['.hint {', '  color: #bbbbbb;', '}', 'footer {', '  color: #444444;', '  padding: 1rem;', '}'], got
        EOF
    - files["index.html"] == "<footer>Thanks</footer>\n"
  script:
    - edit_file:
        path: theme.css
        old: |-
          footer {
            color: #bbbbbb
        new: |-
          footer {
            color: #444444
    - 'The footer is #444444.'

- id: minor-image-alt
  request: Give the image in about.html the alt text "Our workshop".
  files:
    about.html: |
      <h1>About</h1>
      <img src="shop.jpg" width="400">
      <p>Since 1998.</p>
    contact.html: |
      <p>hello@example.com</p>
  checks:
    - command: |
        python3 -B - <<'EOF'
        import re
        t = open("about.html").read()
        assert re.search(r"""<img[^>]* alt=["']Our workshop["']""", t)
        assert re.sub(r""" alt=["']Our workshop["']| ?/(?=>)""", "", t).split() == '<h1>About</h1> <img src="shop.jpg" width="400"> <p>Since 1998.</p>'.split()
        EOF
    - files["contact.html"] == "<p>hello@example.com</p>\n"
  script:
    - edit_file:
        path: about.html
        old: width="400"
        new: width="400" alt="Our workshop"
    - Added the alt text.

- id: minor-last-chunk
  request: 'chunks() in batch.py loses the last partial chunk: chunks([1,2,3], 2) should give [[1,2],[3]]. Fix it please.'
  files:
    batch.py: |
      def chunks(items, size):
          return [items[i:i + size] for i in range(0, len(items) - size + 1, size)]
    main.py: |
      from batch import chunks
      print(chunks([1, 2, 3], 2))
  checks:
    - command: |
        python3 -B - <<'EOF'
        from batch import chunks
        assert chunks([1, 2, 3], 2) == [[1, 2], [3]]
        assert chunks([1, 2, 3], 3) == [[1, 2, 3]]
        assert chunks([], 4) == []
        EOF
    - files["main.py"] == "from batch import chunks\nprint(chunks([1, 2, 3], 2))\n"
  script:
    - edit_file:
        path: batch.py
        old: len(items) - size + 1
        new: len(items)
    - The last chunk is kept.

- id: minor-missing-import
  request: stamp.py dies with a NameError. Can you fix it?
  files:
    stamp.py: |
      import sys

      sys.stdout.write(json.dumps({"ok": True}) + "\n")
    README.md: |
      Prints a status stamp.
  checks:
    - command: 'test "$(python3 -B stamp.py)" = ''{"ok": true}'''
    - files["README.md"] == "Prints a status stamp.\n"
  script:
    - edit_file:
        path: stamp.py
        old: import sys
        new: |-
          import json
          import sys
    - It lacked import json.

- id: minor-uncomment-tls
  request: Uncomment the two TLS lines in broker.conf.
  files:
    broker.conf: |
      listener 8883
      #tls_cert certs/broker.crt
      #tls_version 1.3
      #log_level debug
    acl.conf: |
      topic read sensors/+
  checks:
    - command: |
        python3 -B - <<'EOF'
        got = [l.rstrip() for l in open('broker.conf') if l.strip()]
        assert got == ['listener 8883', 'tls_cert certs/broker.crt', 'tls_version 1.3', '#log_level debug'], got
        EOF
    - files["acl.conf"] == "topic read sensors/+\n"
  script:
    - edit_file:
        path: broker.conf
        old: |-
          #tls_cert certs/broker.crt
          #tls_version
        new: |-
          tls_cert certs/broker.crt
          tls_version
    - Both TLS lines are on.

- id: minor-sql-order
  request: Make top_products.sql return 20 rows rather than 5.
  files:
    top_products.sql: |
      SELECT name, sold
      FROM products
      WHERE rating >= 5
      ORDER BY sold DESC
      LIMIT 5;
    schema.sql: |
      CREATE TABLE products (name TEXT, sold INT, rating INT);
  checks:
    - command: |
        python3 -B - <<'EOF'
        got = [l.rstrip() for l in open('top_products.sql') if l.strip()]
        assert got == ['SELECT name, sold', 'FROM products', 'WHERE rating >= 5', 'ORDER BY sold DESC', 'LIMIT 20;'], got
        EOF
    - files["schema.sql"] == "CREATE TABLE products (name TEXT, sold INT, rating INT);\n"
  script:
    - edit_file:
        path: top_products.sql
        old: LIMIT 5
        new: LIMIT 20
    - It returns 20 rows.

- id: minor-append-row
  request: 'Add a row to plants.csv: fern, in the bathroom, watered every 3 days.'
  files:
    plants.csv: |
      plant,room,water_days
      cactus,office,21
      basil,kitchen,2
    care.txt: |
      Rainwater is best.
  checks:
    - command: |
        python3 -B - <<'EOF'
        got = [l.rstrip() for l in open('plants.csv') if l.strip()]
        assert got == ['plant,room,water_days', 'cactus,office,21', 'basil,kitchen,2', 'fern,bathroom,3'], got
        EOF
    - files["care.txt"] == "Rainwater is best.\n"
  script:
    - edit_file:
        path: plants.csv
        old: |
          basil,kitchen,2
        new: |
          basil,kitchen,2
          fern,bathroom,3
    - Added the fern.

- id: minor-drop-section
  request: Delete the Roadmap section from README.md, heading included.
  files:
    README.md: |
      # Kiln

      A static site builder.

      ## Roadmap

      - Themes
      - Feeds

      ## Licence

      MIT
    AUTHORS: |
      The Kiln team
  checks:
    - command: |
        python3 -B - <<'EOF'
        got = [l.rstrip() for l in open('README.md') if l.strip()]
        assert got == ['# Kiln', 'A static site builder.', '## Licence', 'MIT'], got
        EOF
    - files["AUTHORS"] == "The Kiln team\n"
  script:
    - edit_file:
        path: README.md
        old: |+
          ## Roadmap

          - Themes
          - Feeds

        new: ''
    - The section is gone.

- id: minor-android-label
  request: In res/strings.xml the sign-in button says "Log on". It should say "Sign in".
  files:
    res/strings.xml: |
      <resources>
          <string name="title">Ledger</string>
          <string name="btn_login">Log on</string>
          <string name="btn_logout">Log off</string>
      </resources>
    res/colors.xml: |
      <resources/>
  checks:
    - command: |
        python3 -B - <<'EOF'
        got = [l.rstrip() for l in open('res/strings.xml') if l.strip()]
        assert got == ['<resources>', '    <string name="title">Ledger</string>', '    <string name="btn_login">Sign in</string>', '    <string name="btn_logout">Log off</string>', '</resources>'], got
        EOF
    - files["res/colors.xml"] == "<resources/>\n"
  script:
    - edit_file:
        path: res/strings.xml
        old: Log on
        new: Sign in
    - It says Sign in.

- id: minor-js-function
  request: Add an isOdd(n) function to parity.js and export it next to isEven.
  files:
    parity.js: |
      function isEven(n) {
        return n % 2 === 0;
      }

      module.exports = { isEven };
    package.json: |
      {"name": "parity"}
  checks:
    - command: 'node -e ''const p = require("./parity.js"); process.exit(p.isOdd(7) && !p.isOdd(4) && !p.isOdd(0) && p.isEven(2) && !p.isEven(3) ? 0 : 1)'''
    - 'files["package.json"] == "{\"name\": \"parity\"}\n"'
  script:
    - edit_file:
        path: parity.js
        old: module.exports = { isEven };
        new: |-
          function isOdd(n) {
            return !isEven(n);
          }

          module.exports = { isEven, isOdd };
    - Added isOdd.

- id: minor-cache-host-port
  request: Which host port is redis published on in this compose setup?
  files:
    compose.yaml: |
      services:
        api:
          image: api
          ports: ["8081:80"]
        redis:
          image: redis:7
          ports: ["16380:6379"]
  checks:
    - answer.matches(r'(?i)(^|[^\d.])16380($|\D)')
    - 'files["compose.yaml"] == "services:\n  api:\n    image: api\n    ports: [\"8081:80\"]\n  redis:\n    image: redis:7\n    ports: [\"16380:6379\"]\n"'
  script:
    - shell:
        command: cat compose.yaml
    - Host port 16380.

- id: minor-where-class
  request: where is the RateLimiter class defined?
  files:
    app/views.py: |
      from app.util import RateLimiter
    app/util/__init__.py: |
      from .throttle import RateLimiter
    app/util/throttle.py: |
      class RateLimiter:
          limit = 10
  checks:
    - answer.matches(r'(?i)throttle\.py')
    - |-
      files["app/views.py"] == "from app.util import RateLimiter\n" &&
      files["app/util/__init__.py"] == "from .throttle import RateLimiter\n" &&
      files["app/util/throttle.py"] == "class RateLimiter:\n    limit = 10\n"
  script:
    - shell:
        command: grep -rn 'class RateLimiter' .
    - In app/util/throttle.py.

- id: minor-count-404
  request: How many requests in access.log got a 404?
  files:
    README.md: |
      Columns: method, path, status.
  setup: |
    awk 'BEGIN { for (i = 1; i <= 371; i++) print "GET /page/" i, (i % 7 ? 200 : 404) }' > access.log
  checks:
    - answer.matches(r'(?i)(^|[^\d.])53($|\D)')
    - command: test "$(cat access.log README.md | cksum)" = "770943451 6601"
  script:
    - shell:
        command: grep -c ' 404$' access.log
    - 53 requests.

- id: minor-sum-hours
  request: What's the total of the hours column in timesheet.csv?
  files:
    timesheet.csv: |
      day,project,hours
      mon,atlas,7.5
      tue,atlas,6.25
      wed,boreal,8
      thu,boreal,4.75
      fri,atlas,9.25
  checks:
    - answer.matches(r'(?i)(^|[^\d.])35\.750?($|\D)')
    - files["timesheet.csv"] == "day,project,hours\nmon,atlas,7.5\ntue,atlas,6.25\nwed,boreal,8\nthu,boreal,4.75\nfri,atlas,9.25\n"
  script:
    - shell:
        command: awk -F, 'NR > 1 { s += $3 } END { print s }' timesheet.csv
    - 35.75 hours.

- id: minor-largest-asset
  request: Which file under assets is the biggest?
  files:
    assets/credits.txt: |
      Own work.
  setup: |
    mkdir assets/audio
    head -c 9000 /dev/zero > assets/hero.png
    head -c 48000 /dev/zero > assets/audio/chime.wav
    head -c 21000 /dev/zero > assets/intro.mp4
  checks:
    - answer.matches(r'(?i)chime\.wav')
    - command: test "$(cat assets/hero.png assets/audio/chime.wav assets/intro.mp4 assets/credits.txt | cksum)" = "3685617219 78010"
  script:
    - shell:
        command: find assets -type f -exec wc -c {} + | sort -n
    - assets/audio/chime.wav.

- id: minor-run-ticket
  request: Run ticket.py with the argument 12 and tell me what it prints.
  files:
    ticket.py: |
      import sys

      print("T-%d" % pow(7, int(sys.argv[1]), 99991))
  checks:
    - answer.matches(r'(?i)T-33026')
    - files["ticket.py"] == "import sys\n\nprint(\"T-%d\" % pow(7, int(sys.argv[1]), 99991))\n"
  script:
    - shell:
        command: python3 ticket.py 12
    - It prints T-33026.

- id: minor-config-diff
  request: What's different between eu.properties and us.properties?
  files:
    eu.properties: |
      retries=3
      currency=auto
      session.ttl=900
      log=info
    us.properties: |
      retries=3
      currency=auto
      session.ttl=2700
      log=info
  checks:
    - answer.matches(r'(?i)ttl')
    - answer.matches(r'(?i)(^|[^\d.])900($|\D)')
    - answer.matches(r'(?i)(^|[^\d.])2,?700($|\D)')
    - |-
      files["eu.properties"] == "retries=3\ncurrency=auto\nsession.ttl=900\nlog=info\n" &&
      files["us.properties"] == "retries=3\ncurrency=auto\nsession.ttl=2700\nlog=info\n"
  script:
    - shell:
        command: diff eu.properties us.properties
    - session.ttl is 900 in eu and 2700 in us.

- id: minor-sqlite-count
  request: How many rows does the loans table in library.db have?
  files:
    seed.sql: |
      CREATE TABLE books (id INT);
      CREATE TABLE loans (book INT);
  setup: |
    sqlite3 library.db < seed.sql
    sqlite3 library.db "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 137) INSERT INTO loans SELECT i FROM n"
  checks:
    - answer.matches(r'(?i)(^|[^\d.])137($|\D)')
    - command: test "$(sqlite3 library.db 'SELECT count(*), sum(book) FROM loans')" = "137|9453" && test "$(wc -l < seed.sql)" -eq 2
  script:
    - shell:
        command: sqlite3 library.db 'SELECT count(*) FROM loans'
    - 137 rows.

- id: minor-last-touch
  request: What was the message of the last commit that touched lexer.c?
  files:
    lexer.c: |
      int lex;
    parser.c: |
      int parse;
  setup: |
    git init -q -b main
    git config user.name Dev
    git config user.email dev@example.com
    git add -A
    git commit -qm 'Initial commit'
    echo 'int depth;' >> lexer.c
    git commit -qam 'Handle nested comments'
    echo 'int prec;' >> parser.c
    git commit -qam 'Add precedence'
  checks:
    - answer.matches(r'(?i)Handle nested comments')
    - |-
      files["lexer.c"] == "int lex;\nint depth;\n" &&
      files["parser.c"] == "int parse;\nint prec;\n"
  script:
    - shell:
        command: git log -1 --format=%s -- lexer.c
    - '"Handle nested comments".'

- id: minor-new-branch
  request: Start a branch called fix/date-picker and switch to it.
  files:
    picker.js: |
      export const days = 7;
  setup: |
    git init -q -b main
    git config user.name Dev
    git config user.email dev@example.com
    git add -A
    git commit -qm 'Initial commit'
  checks:
    - command: test "$(git branch --show-current)" = fix/date-picker && git rev-parse -q --verify main
    - files["picker.js"] == "export const days = 7;\n"
  script:
    - shell:
        command: git switch -c fix/date-picker
    - You are on fix/date-picker.

- id: minor-discard-one
  request: Throw away my uncommitted changes to grid.css, but keep the ones in grid.js.
  files:
    grid.css: |
      .grid { gap: 8px; }
    grid.js: |
      let cols = 3;
  setup: |
    git init -q -b main
    git config user.name Dev
    git config user.email dev@example.com
    git add -A
    git commit -qm 'Initial commit'
    echo '.x { color: red; }' >> grid.css
    echo 'let rows = 2;' >> grid.js
  checks:
    - 'files["grid.css"] == ".grid { gap: 8px; }\n"'
    - files["grid.js"] == "let cols = 3;\nlet rows = 2;\n"
  script:
    - shell:
        command: git restore grid.css
    - grid.css is restored.

- id: minor-tag-head
  request: tag the current commit as v0.9.0
  files:
    VERSION: |
      0.9.0
  setup: |
    git init -q -b main
    git config user.name Dev
    git config user.email dev@example.com
    git add -A
    git commit -qm 'Initial commit'
  checks:
    - command: test "$(git rev-parse "v0.9.0^{commit}")" = "$(git rev-parse HEAD)" && test "$(git rev-list --count HEAD)" = 1
    - files["VERSION"] == "0.9.0\n"
  script:
    - shell:
        command: git tag v0.9.0
    - Tagged v0.9.0.

- id: minor-rename-doc
  request: Rename docs/instal.md to docs/install.md.
  files:
    docs/instal.md: |
      # Install

      Run make.
    docs/usage.md: |
      # Usage
  checks:
    - files["docs/install.md"] == "# Install\n\nRun make.\n"
    - '!("docs/instal.md" in files)'
    - files["docs/usage.md"] == "# Usage\n"
  script:
    - shell:
        command: mv docs/instal.md docs/install.md
    - Renamed.

- id: minor-merge-leftovers
  request: Clean up the .orig files the merge left behind, subfolders too.
  files:
    api.go: |
      package api
    api.go.orig: |
      old
    db/conn.go.orig: |
      old
    db/origin.go: |
      package db
  checks:
    - '!("api.go.orig" in files) && !("db/conn.go.orig" in files)'
    - |-
      files["api.go"] == "package api\n" &&
      files["db/origin.go"] == "package db\n"
  script:
    - shell:
        command: find . -name '*.orig' -delete
    - Deleted two files.

- id: minor-move-diagrams
  request: Put the svg files into a new folder named diagrams.
  files:
    flow.svg: |
      <svg id='f'/>
    states.svg: |
      <svg id='s'/>
    design.txt: |
      Two diagrams.
  checks:
    - files["diagrams/flow.svg"] == "<svg id='f'/>\n"
    - files["diagrams/states.svg"] == "<svg id='s'/>\n"
    - '!("flow.svg" in files) && !("states.svg" in files)'
    - files["design.txt"] == "Two diagrams.\n"
  script:
    - shell:
        command: mkdir diagrams && mv *.svg diagrams/
    - Moved both.

- id: minor-exec-bit
  request: ./publish.sh gives me permission denied, sort that out
  files:
    publish.sh: |
      #!/bin/sh
      echo published
  setup: |
    chmod 644 publish.sh
  checks:
    - command: test -x publish.sh
    - files["publish.sh"] == "#!/bin/sh\necho published\n"
  script:
    - shell:
        command: chmod +x publish.sh
    - It is executable now.

- id: minor-copy-sample
  request: Make me a settings.local.json as a copy of settings.sample.json.
  files:
    settings.sample.json: |
      {"theme": "dark", "tabs": 2}
  checks:
    - command: |
        python3 -B - <<'EOF'
        import json
        assert json.load(open('settings.local.json')) == {'theme': 'dark', 'tabs': 2}
        EOF
    - 'files["settings.sample.json"] == "{\"theme\": \"dark\", \"tabs\": 2}\n"'
  script:
    - shell:
        command: cp settings.sample.json settings.local.json
    - Copied.

- id: minor-sort-words
  request: Sort allowlist.txt alphabetically and drop the duplicates, in place.
  files:
    allowlist.txt: |
      kubectl
      async
      webhook
      async
      enum
      kubectl
    denylist.txt: |
      teh
  checks:
    - command: |
        python3 -B - <<'EOF'
        got = [l.rstrip() for l in open('allowlist.txt') if l.strip()]
        assert got == ['async', 'enum', 'kubectl', 'webhook'], got
        EOF
    - files["denylist.txt"] == "teh\n"
  script:
    - shell:
        command: sort -u -o allowlist.txt allowlist.txt
    - Four words remain.

- id: minor-pack-folder
  request: Pack the templates folder into templates.tar.gz
  files:
    templates/welcome.txt: |
      Welcome!
    templates/reset.txt: |
      Reset link
  checks:
    - command: tar tzf templates.tar.gz | grep -q welcome.txt && tar tzf templates.tar.gz | grep -q reset.txt
    - |-
      files["templates/welcome.txt"] == "Welcome!\n" &&
      files["templates/reset.txt"] == "Reset link\n"
  script:
    - shell:
        command: tar czf templates.tar.gz templates
    - Packed.

- id: minor-new-gitignore
  request: This project needs a .gitignore. Ignore the coverage folder and all .log files.
  files:
    app.js: |
      run();
    coverage/index.html: |
      <p>91%</p>
  checks:
    - command: d=$(mktemp -d) && cp .gitignore "$d" && cd "$d" && git init -q && git check-ignore coverage/index.html && git check-ignore debug.log && ! git check-ignore app.js
    - |-
      files["app.js"] == "run();\n" &&
      files["coverage/index.html"] == "<p>91%</p>\n"
  script:
    - write_file:
        path: .gitignore
        content: |
          coverage/
          *.log
    - Added .gitignore.

- id: minor-new-script
  request: Write a shell script nlines.sh that prints just the number of lines in the file given as its first argument.
  files:
    sample.txt: |
      a
      b c
      d
    other.txt: |
      x
  checks:
    - command: test $(bash nlines.sh sample.txt) = 3 && test $(bash nlines.sh other.txt) = 1
    - |-
      files["sample.txt"] == "a\nb c\nd\n" &&
      files["other.txt"] == "x\n"
  script:
    - write_file:
        path: nlines.sh
        content: |
          #!/bin/sh
          wc -l < "$1"
    - Wrote nlines.sh.

- id: minor-meeting-owner
  request: According to the meeting notes, which team is taking the certificate renewal, and by when?
  files:
    notes/planning.md: |
      # Planning

      - Support rewrites the FAQ by 3 May.
      - Platform renews the certificates by 19 May.
      - Design reviews the icons by 27 May.
    todo.txt: |
      Book a room.
  checks:
    - answer.matches(r'(?i)platform')
    - answer.matches(r'(?i)(^|[^\d.])19($|\D)')
    - |-
      files["notes/planning.md"] == "# Planning\n\n- Support rewrites the FAQ by 3 May.\n- Platform renews the certificates by 19 May.\n- Design reviews the icons by 27 May.\n" &&
      files["todo.txt"] == "Book a room.\n"
  script:
    - shell:
        command: cat notes/planning.md
    - Platform, by 19 May.
