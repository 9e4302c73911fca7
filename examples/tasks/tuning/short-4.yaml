# Everyday file and shell tasks of one or two tool calls, written by a model.
# Checks test the end state, and that the other files are unchanged.

- id: short-create-ignore
  request: "This folder has no .gitignore yet. Make one that ignores node_modules and any .log file."
  files:
    index.js: "console.log('ready');\n"
    package.json: "{\"name\": \"kiosk\", \"private\": true}\n"
  checks:
  - command: |
      test -f .gitignore || exit 1
      d=$(mktemp -d) && cp .gitignore "$d" && cd "$d" && git init -q . && mkdir node_modules || exit 1
      for p in node_modules/a.js debug.log src/app.log; do git check-ignore -q $p || exit 1; done
      test -z "$(git check-ignore index.js package.json)"
  - '"index.js" in files && files["index.js"] == "console.log(''ready'');\n" && "package.json" in files && files["package.json"] == "{\"name\": \"kiosk\", \"private\": true}\n"'
  script:
  - write_file: {path: ".gitignore", content: "node_modules/\n*.log\n"}
  - "Created .gitignore."

- id: short-change-setting
  request: "Raise the read timeout in client.ini to 45 seconds."
  files:
    client.ini: |
      [http]
      connect_timeout = 10
      read_timeout = 10
      retries = 3
    server.ini: "[http]\nread_timeout = 10\n"
  checks:
  - command: |
      python3 -B - <<'PY'
      import configparser
      c = configparser.ConfigParser(); c.read("client.ini")
      assert dict(c["http"]) == {"connect_timeout": "10", "read_timeout": "45", "retries": "3"}
      PY
  - '"server.ini" in files && files["server.ini"] == "[http]\nread_timeout = 10\n"'
  script:
  - edit_file: {path: "client.ini", old: "read_timeout = 10", new: "read_timeout = 45"}
  - "The read timeout is now 45."

- id: short-append-line
  request: "add tabulate==0.9.0 to the end of requirements.txt"
  files:
    requirements.txt: "click==8.1.7\nrich==13.7.1\n"
    requirements-dev.txt: "pytest==8.2.0\n"
  checks:
  - command: 'test "$(grep . requirements.txt | tr "\n" " ")" = "click==8.1.7 rich==13.7.1 tabulate==0.9.0 "'
  - '"requirements-dev.txt" in files && files["requirements-dev.txt"] == "pytest==8.2.0\n"'
  script:
  - edit_file: {path: "requirements.txt", old: "", new: "tabulate==0.9.0\n"}
  - "Added it."

- id: short-rename-file
  request: "untitled.md should really be called rollback.md. Can you fix that?"
  files:
    untitled.md: |
      # Rollback

      1. Stop the workers.
      2. Restore the last snapshot.
    deploy.md: "# Deploy\n\nPush the tag.\n"
  checks:
  - '"rollback.md" in files && files["rollback.md"].trim() == "# Rollback\n\n1. Stop the workers.\n2. Restore the last snapshot."'
  - '!("untitled.md" in files)'
  - '"deploy.md" in files && files["deploy.md"] == "# Deploy\n\nPush the tag.\n"'
  script:
  - shell: {command: "mv untitled.md rollback.md"}
  - "Renamed it."

- id: short-delete-leftovers
  request: "The merge left some .orig files lying around, in subfolders too. Get rid of them."
  files:
    cli.py: "import lib.parse\n"
    cli.py.orig: "import parse\n"
    lib/parse.py: "SEP = ','\n"
    lib/parse.py.orig: "SEP = ';'\n"
    lib/origin.py: "ORIGIN = (0, 0)\n"
  checks:
  - '!files.exists(p, p.endsWith(".orig"))'
  - '"cli.py" in files && files["cli.py"] == "import lib.parse\n" && "lib/parse.py" in files && files["lib/parse.py"] == "SEP = '',''\n" && "lib/origin.py" in files && files["lib/origin.py"] == "ORIGIN = (0, 0)\n"'
  script:
  - shell: {command: "find . -name '*.orig' -exec rm {} +"}
  - "Deleted both .orig files."

- id: short-look-up-value
  request: "Which host port does compose.yaml publish the database on?"
  files:
    compose.yaml: |
      services:
        web:
          image: shop-web:2
          ports: ["8088:80"]
        cache:
          image: redis:7
          ports: ["6390:6379"]
        db:
          image: postgres:16
          ports: ["5544:5432"]
    README.md: "# Shop\n\nStart it with compose.\n"
  checks:
  - 'answer.matches(r"(^|[^0-9.])5544($|[^0-9])")'
  - '"compose.yaml" in files && files["compose.yaml"] == "services:\n  web:\n    image: shop-web:2\n    ports: [\"8088:80\"]\n  cache:\n    image: redis:7\n    ports: [\"6390:6379\"]\n  db:\n    image: postgres:16\n    ports: [\"5544:5432\"]\n" && "README.md" in files && files["README.md"] == "# Shop\n\nStart it with compose.\n"'
  script:
  - read_file: {path: "compose.yaml"}
  - "On host port 5544."

- id: short-find-definition
  request: "Where is make_slug defined? I just need the file."
  files:
    app/views.py: |
      from app.util import *


      def show(post):
          return make_slug(post.title)
    app/util/__init__.py: "from .dates import *\nfrom .naming import *\n"
    app/util/dates.py: "def year(day):\n    return day[:4]\n"
    app/util/naming.py: "def make_slug(title):\n    return title.lower().replace(' ', '-')\n"
  checks:
  - 'answer.matches(r"naming\.py")'
  - '"app/views.py" in files && files["app/views.py"] == "from app.util import *\n\n\ndef show(post):\n    return make_slug(post.title)\n" && "app/util/__init__.py" in files && files["app/util/__init__.py"] == "from .dates import *\nfrom .naming import *\n" && "app/util/dates.py" in files && files["app/util/dates.py"] == "def year(day):\n    return day[:4]\n" && "app/util/naming.py" in files && files["app/util/naming.py"] == "def make_slug(title):\n    return title.lower().replace('' '', ''-'')\n"'
  script:
  - search_files: {pattern: "def make_slug"}
  - "app/util/naming.py"

- id: short-sum-column
  request: "What do the charges in bill.csv add up to?"
  files:
    bill.csv: |
      service,dollars
      compute,1284
      storage,317
      egress,96
      dns,12
      backups,458
      logs,733
      queue,149
      cdn,867
      mail,58
    budget.txt: "Monthly limit: 5000 dollars\n"
  checks:
  - 'answer.matches(r"(^|[^0-9.])3[, ]?974($|[^0-9])")'
  - '"bill.csv" in files && files["bill.csv"] == "service,dollars\ncompute,1284\nstorage,317\negress,96\ndns,12\nbackups,458\nlogs,733\nqueue,149\ncdn,867\nmail,58\n" && "budget.txt" in files && files["budget.txt"] == "Monthly limit: 5000 dollars\n"'
  script:
  - shell: {command: "awk -F, 'NR>1{s+=$2} END{print s}' bill.csv"}
  - "They add up to 3974 dollars."

- id: short-copy-file
  request: "I'm about to experiment with site.conf, so save a copy of it as site.conf.bak first."
  files:
    site.conf: |
      server {
          listen 80;
          root /srv/site;
      }
    mime.types: "text/html html\n"
  checks:
  - '"site.conf.bak" in files && files["site.conf.bak"].trim() == "server {\n    listen 80;\n    root /srv/site;\n}"'
  - '"site.conf" in files && files["site.conf"] == "server {\n    listen 80;\n    root /srv/site;\n}\n" && "mime.types" in files && files["mime.types"] == "text/html html\n"'
  script:
  - shell: {command: "cp site.conf site.conf.bak"}
  - "Saved the copy."

- id: short-fix-typo
  request: 'I keep misspelling "receive" in docs/webhooks.md. Please correct it.'
  files:
    docs/webhooks.md: |
      # Webhooks

      You recieve one event for each order.
      Reply with 200 within five seconds.
      If we do not recieve a reply, we try again.
    docs/auth.md: "# Auth\n\nYou receive a token at sign-in.\n"
  checks:
  - '"docs/webhooks.md" in files && files["docs/webhooks.md"].trim() == "# Webhooks\n\nYou receive one event for each order.\nReply with 200 within five seconds.\nIf we do not receive a reply, we try again."'
  - '"docs/auth.md" in files && files["docs/auth.md"] == "# Auth\n\nYou receive a token at sign-in.\n"'
  script:
  - edit_file: {path: "docs/webhooks.md", old: "recieve", new: "receive", all: true}
  - "Corrected both."

- id: short-remove-json-key
  request: "We don't use moment any more. Take it out of the dependencies in package.json (no need to run npm)."
  files:
    package.json: |
      {
        "name": "planner",
        "dependencies": {
          "express": "^4.19.0",
          "moment": "^2.30.0"
        }
      }
    server.js: "const express = require('express');\n"
  checks:
  - command: |
      python3 -B - <<'PY'
      import json
      assert json.load(open("package.json")) == {"name": "planner", "dependencies": {"express": "^4.19.0"}}
      PY
  - '"server.js" in files && files["server.js"] == "const express = require(''express'');\n"'
  script:
  - edit_file: {path: "package.json", old: ",\n    \"moment\": \"^2.30.0\"", new: ""}
  - "Removed moment."

- id: short-make-executable
  request: 'I get "Permission denied" when I try ./backup.sh. Make it runnable.'
  files:
    backup.sh: "#!/bin/sh\necho backed up\n"
    paths.txt: "docs\nsrc\n"
  setup: "chmod 644 backup.sh"
  checks:
  - command: 'test -x backup.sh && test "$(./backup.sh)" = "backed up"'
  - '"paths.txt" in files && files["paths.txt"] == "docs\nsrc\n"'
  script:
  - shell: {command: "chmod +x backup.sh"}
  - "It is executable now."
