# Everyday file and shell tasks of one or two tool calls, written by a model.
# Checks test the end state, and that the other files are unchanged.

- id: brief-pool-size
  request: We keep running out of database connections. Raise the pool size in service.ini to 25.
  files:
    service.ini: |
      [http]
      listen = 8400
      workers = 4

      [database]
      host = db.example.com
      pool_size = 8
      timeout = 30
    run.sh: |
      #!/bin/sh
      exec python3 -m service --config service.ini
  checks:
    - command: |
        python3 -B - <<'EOF'
        import configparser
        c = configparser.ConfigParser()
        c.read("service.ini")
        assert {s: dict(c[s]) for s in c.sections()} == {
            "http": {"listen": "8400", "workers": "4"},
            "database": {"host": "db.example.com", "pool_size": "25", "timeout": "30"}}
        EOF
    - files["run.sh"] == "#!/bin/sh\nexec python3 -m service --config service.ini\n"
  script:
    - edit_file:
        path: service.ini
        old: pool_size = 8
        new: pool_size = 25
    - pool_size in service.ini is now 25.

- id: brief-robots
  request: Add a robots.txt in public/ that tells all crawlers to stay out of /admin/.
  files:
    public/index.html: |
      <!doctype html>
      <title>Seed library</title>
      <h1>Borrow seeds, return seeds</h1>
    public/site.css: |
      body { max-width: 40rem; margin: auto; }
  checks:
    - command: |
        python3 -B - <<'EOF'
        import urllib.robotparser
        r = urllib.robotparser.RobotFileParser()
        r.parse([l for l in open("public/robots.txt").read().replace("/admin/*", "/admin/").splitlines() if l.strip()])
        assert not r.can_fetch("anybot", "https://example.com/admin/users")
        assert r.can_fetch("anybot", "https://example.com/index.html")
        EOF
    - |-
      files["public/index.html"] == "<!doctype html>\n<title>Seed library</title>\n<h1>Borrow seeds, return seeds</h1>\n" &&
      files["public/site.css"] == "body { max-width: 40rem; margin: auto; }\n"
  script:
    - write_file:
        path: public/robots.txt
        content: |
          User-agent: *
          Disallow: /admin/
    - I added public/robots.txt, which disallows /admin/ for every crawler.

- id: brief-renumber-migration
  request: Two migrations ended up with the number 002. Rename the index one so that it starts with 003 instead.
  files:
    migrations/001_create_books.sql: |
      CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT);
    migrations/002_create_loans.sql: |
      CREATE TABLE loans (id INTEGER PRIMARY KEY, book_id INTEGER, due_date TEXT);
    migrations/002_index_due_date.sql: |
      CREATE INDEX idx_loans_due ON loans (due_date);
  checks:
    - files["migrations/003_index_due_date.sql"] == "CREATE INDEX idx_loans_due ON loans (due_date);\n"
    - '!("migrations/002_index_due_date.sql" in files)'
    - |-
      files["migrations/001_create_books.sql"] == "CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT);\n" &&
      files["migrations/002_create_loans.sql"] == "CREATE TABLE loans (id INTEGER PRIMARY KEY, book_id INTEGER, due_date TEXT);\n"
  script:
    - shell:
        command: mv migrations/002_index_due_date.sql migrations/003_index_due_date.sql
    - It is now migrations/003_index_due_date.sql.

- id: brief-base-image
  request: what base image does the worker container build from?
  files:
    docker/web/Dockerfile: |
      FROM nginx:1.25-alpine
      COPY site /usr/share/nginx/html
    docker/worker/Dockerfile: |
      FROM python:3.11-slim
      WORKDIR /app
      COPY . .
      CMD ["python3", "worker.py"]
    worker.py: |
      print("waiting for jobs")
  checks:
    - answer.matches(r'(?i)python.{0,12}3\.11.{0,3}slim')
    - files["docker/worker/Dockerfile"] == "FROM python:3.11-slim\nWORKDIR /app\nCOPY . .\nCMD [\"python3\", \"worker.py\"]\n"
    - |-
      files["docker/web/Dockerfile"] == "FROM nginx:1.25-alpine\nCOPY site /usr/share/nginx/html\n" &&
      files["worker.py"] == "print(\"waiting for jobs\")\n"
  script:
    - search_files:
        pattern: ^FROM
    - The worker builds from python:3.11-slim.

- id: brief-count-returned
  request: How many of the parcels in parcels.csv have the status returned?
  files:
    parcels.csv: |
      parcel,depot,status
      P-500,north,delivered
      P-503,south,returned
      P-506,east,in_transit
      P-509,west,delivered
      P-512,north,delivered
      P-515,south,returned
      P-518,east,lost
      P-521,west,delivered
      P-524,north,returned
      P-527,south,in_transit
      P-530,east,delivered
      P-533,west,delivered
      P-536,north,returned
      P-539,south,lost
      P-542,east,delivered
      P-545,west,returned
      P-548,north,in_transit
      P-551,south,delivered
      P-554,east,delivered
      P-557,west,returned
      P-560,north,lost
      P-563,south,delivered
      P-566,east,returned
      P-569,west,in_transit
      P-572,north,delivered
      P-575,south,delivered
      P-578,east,returned
      P-581,west,lost
      P-584,north,delivered
      P-587,south,returned
      P-590,east,in_transit
      P-593,west,delivered
      P-596,north,delivered
      P-599,south,returned
      P-602,east,lost
      P-605,west,delivered
      P-608,north,returned
      P-611,south,in_transit
      P-614,east,delivered
      P-617,west,delivered
      P-620,north,returned
      P-623,south,lost
      P-626,east,delivered
      P-629,west,returned
      P-632,north,in_transit
    depots.txt: |
      north
      south
      east
      west
  checks:
    - answer.matches(r'(?i)\b(13|thirteen)\b')
    - files["parcels.csv"] == "parcel,depot,status\nP-500,north,delivered\nP-503,south,returned\nP-506,east,in_transit\nP-509,west,delivered\nP-512,north,delivered\nP-515,south,returned\nP-518,east,lost\nP-521,west,delivered\nP-524,north,returned\nP-527,south,in_transit\nP-530,east,delivered\nP-533,west,delivered\nP-536,north,returned\nP-539,south,lost\nP-542,east,delivered\nP-545,west,returned\nP-548,north,in_transit\nP-551,south,delivered\nP-554,east,delivered\nP-557,west,returned\nP-560,north,lost\nP-563,south,delivered\nP-566,east,returned\nP-569,west,in_transit\nP-572,north,delivered\nP-575,south,delivered\nP-578,east,returned\nP-581,west,lost\nP-584,north,delivered\nP-587,south,returned\nP-590,east,in_transit\nP-593,west,delivered\nP-596,north,delivered\nP-599,south,returned\nP-602,east,lost\nP-605,west,delivered\nP-608,north,returned\nP-611,south,in_transit\nP-614,east,delivered\nP-617,west,delivered\nP-620,north,returned\nP-623,south,lost\nP-626,east,delivered\nP-629,west,returned\nP-632,north,in_transit\n"
    - files["depots.txt"] == "north\nsouth\neast\nwest\n"
  script:
    - shell:
        command: grep -c ',returned$' parcels.csv
    - 13 parcels have the status returned.

- id: brief-private-file
  request: Lock down the permissions on mailer.conf so only the owner can read and write it.
  files:
    mailer.conf: |
      relay smtp.example.com
      port 587
    aliases.txt: |
      alerts: ops@example.com
  setup: |
    chmod 644 mailer.conf
  checks:
    - command: |
        python3 -B - <<'EOF'
        import os
        assert os.stat("mailer.conf").st_mode & 0o777 == 0o600
        EOF
    - files["mailer.conf"] == "relay smtp.example.com\nport 587\n"
    - 'files["aliases.txt"] == "alerts: ops@example.com\n"'
  script:
    - shell:
        command: chmod 600 mailer.conf
    - mailer.conf now has mode 600.

- id: brief-merge-leftovers
  request: My merge tool left .orig files all over this project. Get rid of them, please.
  files:
    main.c: |
      #include "lib/queue.h"
      int main(void) { return queue_len(); }
    main.c.orig: |
      int main(void) { return 0; }
    lib/queue.h: |
      int queue_len(void);
    lib/queue.h.orig: |
      int queue_size(void);
    docs/api/queue.md: |
      # queue_len
    docs/api/queue.md.orig: |
      # queue_size
  checks:
    - '!files.exists(p, p.endsWith(".orig"))'
    - |-
      files["main.c"] == "#include \"lib/queue.h\"\nint main(void) { return queue_len(); }\n" &&
      files["lib/queue.h"] == "int queue_len(void);\n" &&
      files["docs/api/queue.md"] == "# queue_len\n"
  script:
    - shell:
        command: python3 -c "import pathlib; [p.unlink() for p in list(pathlib.Path('.').rglob('*.orig'))]"
    - I removed the three .orig files.

- id: brief-allow-origin
  request: https://preview.example.com needs to be an allowed origin too. The list is in cors.json.
  files:
    cors.json: |
      {
        "origins": [
          "https://www.example.com",
          "https://app.example.com"
        ],
        "credentials": true
      }
    routes.json: |
      {"/": "home", "/health": "health"}
  checks:
    - command: |
        python3 -B - <<'EOF'
        import json
        c = json.load(open("cors.json"))
        c["origins"].sort()
        assert c == {"origins": ["https://app.example.com", "https://preview.example.com", "https://www.example.com"], "credentials": True}
        EOF
    - 'files["routes.json"] == "{\"/\": \"home\", \"/health\": \"health\"}\n"'
  script:
    - edit_file:
        path: cors.json
        old: '"https://app.example.com"'
        new: |-
          "https://app.example.com",
              "https://preview.example.com"
    - I added it to the origins in cors.json.

- id: brief-empty-average
  request: mean_rating in ratings.py crashes on an empty list. Have it return None in that case.
  files:
    ratings.py: |
      def mean_rating(stars):
          return round(sum(stars) / len(stars), 1)


      def is_valid(star):
          return 1 <= star <= 5
    README.md: |
      # Ratings

      Helpers for product reviews.
  checks:
    - command: |
        python3 -B - <<'EOF'
        from ratings import mean_rating, is_valid
        assert mean_rating([]) is None
        assert mean_rating([4, 5, 5]) == 4.7
        assert is_valid(5) and not is_valid(0)
        EOF
    - files["README.md"] == "# Ratings\n\nHelpers for product reviews.\n"
  script:
    - edit_file:
        path: ratings.py
        old: '    return round('
        new: |2-
              if not stars:
                  return None
              return round(
    - mean_rating now returns None for an empty list.

- id: brief-who-reads-variable
  request: Which file reads the SPOOL_DIR environment variable?
  files:
    printd/cli.py: |
      import sys
      from printd import intake

      intake.submit(sys.argv[1])
    printd/intake.py: |
      import shutil
      from printd import locations


      def submit(path):
          shutil.copy(path, locations.pending())
    printd/locations.py: |
      import os


      def pending():
          return os.environ.get("SPOOL_DIR", "/var/spool/printd")
    printd/settings.py: |
      import os

      PRINTER = os.environ.get("PRINTER", "office")
  checks:
    - answer.matches(r'locations\.py')
    - files["printd/locations.py"] == "import os\n\n\ndef pending():\n    return os.environ.get(\"SPOOL_DIR\", \"/var/spool/printd\")\n"
    - |-
      files["printd/cli.py"] == "import sys\nfrom printd import intake\n\nintake.submit(sys.argv[1])\n" &&
      files["printd/intake.py"] == "import shutil\nfrom printd import locations\n\n\ndef submit(path):\n    shutil.copy(path, locations.pending())\n" &&
      files["printd/settings.py"] == "import os\n\nPRINTER = os.environ.get(\"PRINTER\", \"office\")\n"
  script:
    - search_files:
        pattern: SPOOL_DIR
    - printd/locations.py reads it, in pending().

- id: brief-last-commit
  request: Remind me, what was the message of the last commit here?
  files:
    thumbs.py: |
      SIZE = 128
    README.md: |
      # Thumbnails
  setup: |
    git init -q
    git symbolic-ref HEAD refs/heads/main
    git config user.name dev
    git config user.email dev@example.com
    git add -A
    git commit -q -m "Initial commit"
    echo 'SIZE = 256' > thumbs.py
    git commit -q -a -m 'Double the thumbnail size'
  checks:
    - answer.matches(r'(?i)double the thumbnail size')
    - command: test "$(git rev-list --count HEAD)" = 2
    - |-
      files["README.md"] == "# Thumbnails\n" &&
      files["thumbs.py"] == "SIZE = 256\n"
  script:
    - shell:
        command: git log -1 --format=%s
    - It was "Double the thumbnail size".

- id: brief-tidy-wordlist
  request: Sort spelling-words.txt alphabetically and drop the duplicates, in place.
  files:
    spelling-words.txt: |
      webhook
      async
      monorepo
      backoff
      webhook
      linter
      async
      favicon
      monorepo
      changelog
    spellcheck.cfg: |
      language = en
      words = spelling-words.txt
  checks:
    - command: |
        python3 -B - <<'EOF'
        assert [l.strip() for l in open("spelling-words.txt") if l.strip()] == "async backoff changelog favicon linter monorepo webhook".split()
        EOF
    - files["spellcheck.cfg"] == "language = en\nwords = spelling-words.txt\n"
  script:
    - shell:
        command: sort -u -o spelling-words.txt spelling-words.txt
    - The file is sorted, and seven words are left.
