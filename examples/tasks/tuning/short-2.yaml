# Everyday file and shell tasks of one or two tool calls, written by a model.
# Checks test the end state, and that the other files are unchanged.

- id: quick-one-of-two-settings
  request: the database timeout in settings.ini is too low, make it 90
  files:
    settings.ini: |
      [web]
      host = 0.0.0.0
      timeout = 30

      [database]
      host = db.example.com
      timeout = 30
      pool = 5
    README.md: |
      # Booking service

      Settings are in settings.ini.
  checks:
  - command: |
      python3 -B - <<'PY'
      import configparser
      c = configparser.ConfigParser(); c.read("settings.ini")
      assert {s: dict(c[s]) for s in c.sections()} == {
          "web": {"host": "0.0.0.0", "timeout": "30"},
          "database": {"host": "db.example.com", "timeout": "90", "pool": "5"}}
      PY
  - '"README.md" in files && files["README.md"] == "# Booking service\n\nSettings are in settings.ini.\n"'
  script:
  - edit_file:
      path: settings.ini
      old: |-
        timeout = 30
        pool
      new: |-
        timeout = 90
        pool
  - The database timeout is now 90.

- id: quick-rename-with-spaces
  request: Can you rename "Untitled document (2).txt" to lease-notice.txt?
  files:
    Untitled document (2).txt: |
      Notice to end the lease of flat 4 on 30 June.
    Untitled document.txt: |
      Ideas for the balcony: mint, thyme.
  checks:
  - '"lease-notice.txt" in files && files["lease-notice.txt"] == "Notice to end the lease of flat 4 on 30 June.\n"'
  - '!("Untitled document (2).txt" in files)'
  - '"Untitled document.txt" in files && files["Untitled document.txt"] == "Ideas for the balcony: mint, thyme.\n"'
  script:
  - shell:
      command: mv "Untitled document (2).txt" lease-notice.txt
  - Renamed it to lease-notice.txt.

- id: quick-add-to-list
  request: Put sunscreen and a torch on my packing list
  files:
    packing.md: |
      # Packing

      - passport
      - charger
      - rain jacket
    groceries.md: |
      # Groceries

      - rice
      - lemons
  checks:
  - command: |
      python3 -B - <<'PY'
      lines = [l.strip() for l in open("packing.md") if l.strip()]
      old = ["# Packing", "- passport", "- charger", "- rain jacket"]
      assert [l for l in lines if l in old] == old
      new = " ".join(l for l in lines if l not in old).lower()
      assert new.count("sunscreen") == 1 and new.count("torch") == 1
      PY
  - '"groceries.md" in files && files["groceries.md"] == "# Groceries\n\n- rice\n- lemons\n"'
  script:
  - edit_file:
      path: packing.md
      old: ''
      new: |
        - sunscreen
        - torch
  - Added both to packing.md.

- id: quick-count-rows
  request: How many of the tickets in tickets.csv are still open?
  files:
    tickets.csv: |
      id,area,status
      501,login,closed
      502,search,open
      503,billing,closed
      504,login,closed
      505,search,open
      506,billing,closed
      507,login,closed
      508,search,open
      509,billing,closed
      510,login,closed
      511,search,open
      512,billing,closed
      513,login,open
      514,search,closed
      515,billing,closed
      516,login,open
      517,search,closed
      518,billing,closed
      519,login,open
      520,search,closed
      521,billing,closed
      522,login,open
      523,search,closed
      524,billing,open
      525,login,closed
      526,search,closed
      527,billing,open
      528,login,closed
      529,search,closed
      530,billing,open
      531,login,closed
      532,search,closed
      533,billing,open
      534,login,closed
      535,search,open
      536,billing,closed
      537,login,closed
      538,search,open
      539,billing,closed
      540,login,closed
      541,search,open
      542,billing,closed
      543,login,closed
      544,search,open
      545,billing,closed
      546,login,open
      547,search,closed
      548,billing,closed
      549,login,open
      550,search,closed
      551,billing,closed
      552,login,open
      553,search,closed
      554,billing,closed
      555,login,open
      556,search,closed
      557,billing,open
      558,login,closed
      559,search,closed
      560,billing,open
      561,login,closed
      562,search,closed
      563,billing,open
      564,login,closed
  checks:
  - answer.matches("\\b23\\b")
  - '"tickets.csv" in files && files["tickets.csv"] == "id,area,status\n501,login,closed\n502,search,open\n503,billing,closed\n504,login,closed\n505,search,open\n506,billing,closed\n507,login,closed\n508,search,open\n509,billing,closed\n510,login,closed\n511,search,open\n512,billing,closed\n513,login,open\n514,search,closed\n515,billing,closed\n516,login,open\n517,search,closed\n518,billing,closed\n519,login,open\n520,search,closed\n521,billing,closed\n522,login,open\n523,search,closed\n524,billing,open\n525,login,closed\n526,search,closed\n527,billing,open\n528,login,closed\n529,search,closed\n530,billing,open\n531,login,closed\n532,search,closed\n533,billing,open\n534,login,closed\n535,search,open\n536,billing,closed\n537,login,closed\n538,search,open\n539,billing,closed\n540,login,closed\n541,search,open\n542,billing,closed\n543,login,closed\n544,search,open\n545,billing,closed\n546,login,open\n547,search,closed\n548,billing,closed\n549,login,open\n550,search,closed\n551,billing,closed\n552,login,open\n553,search,closed\n554,billing,closed\n555,login,open\n556,search,closed\n557,billing,open\n558,login,closed\n559,search,closed\n560,billing,open\n561,login,closed\n562,search,closed\n563,billing,open\n564,login,closed\n"'
  script:
  - shell:
      command: grep -c ',open$' tickets.csv
  - 23 tickets are still open.

- id: quick-find-definition
  request: which file defines format_price?
  files:
    shop/cart.py: |
      from shop.lib import format_price


      def total(items):
          return format_price(sum(items))
    shop/lib/__init__.py: |
      from .dates import *
      from .display import *
    shop/lib/display.py: |
      def format_price(cents):
          return f"{cents / 100:.2f}"
    shop/lib/dates.py: |
      def format_date(day):
          return day.isoformat()
    shop/prices.py: |
      PRICES = {"mug": 850, "cap": 1200}
  checks:
  - answer.matches("display\\.py|lib[./]display")
  - '"shop/cart.py" in files && files["shop/cart.py"] == "from shop.lib import format_price\n\n\ndef total(items):\n    return format_price(sum(items))\n"'
  - '"shop/lib/__init__.py" in files && files["shop/lib/__init__.py"] == "from .dates import *\nfrom .display import *\n"'
  - '"shop/lib/display.py" in files && files["shop/lib/display.py"] == "def format_price(cents):\n    return f\"{cents / 100:.2f}\"\n"'
  - '"shop/lib/dates.py" in files && files["shop/lib/dates.py"] == "def format_date(day):\n    return day.isoformat()\n"'
  - '"shop/prices.py" in files && files["shop/prices.py"] == "PRICES = {\"mug\": 850, \"cap\": 1200}\n"'
  script:
  - search_files:
      pattern: def format_price
  - It is defined in shop/lib/display.py.

- id: quick-new-gitignore
  request: I need a .gitignore here that ignores the dist folder, .env and all .log files.
  files:
    main.py: |
      print("ready")
    dist/bundle.txt: |
      built
    debug.log: |
      started
  checks:
  - command: |
      python3 -B - <<'PY'
      from fnmatch import fnmatch
      rules = [l.strip().removeprefix("**/").strip("/") for l in open(".gitignore") if l.strip() and l[0] != "#"]
      def ignored(path):
          return any(fnmatch(p, r) for r in rules for p in [path, *path.split("/")])
      assert all(map(ignored, ["dist/bundle.txt", ".env", "debug.log", "other.log"]))
      assert not ignored("main.py")
      PY
  - '"main.py" in files && files["main.py"] == "print(\"ready\")\n"'
  - '"dist/bundle.txt" in files && files["dist/bundle.txt"] == "built\n"'
  - '"debug.log" in files && files["debug.log"] == "started\n"'
  script:
  - write_file:
      path: .gitignore
      content: |
        dist/
        .env
        *.log
  - Created .gitignore with the three entries.

- id: quick-make-executable
  request: ./backup.sh gives me permission denied, can you fix that? Don't run it.
  files:
    backup.sh: |
      #!/bin/sh
      cp ledger.txt ledger.copy
    ledger.txt: |
      opening balance 120
  setup: chmod 644 backup.sh
  checks:
  - command: test -x backup.sh
  - '!("ledger.copy" in files)'
  - '"backup.sh" in files && files["backup.sh"] == "#!/bin/sh\ncp ledger.txt ledger.copy\n"'
  - '"ledger.txt" in files && files["ledger.txt"] == "opening balance 120\n"'
  script:
  - shell:
      command: chmod +x backup.sh
  - backup.sh is executable now.

- id: quick-delete-by-extension
  request: get rid of all the .bak files, including the ones in subfolders
  files:
    outline.md: |
      # Outline
    chapters/one.md: |
      # Bread
    chapters/drafts/two.md: |
      # Cakes
    chapters/baking.md: |
      # Baking times
    outline.md.bak: |
      older draft
    chapters/one.md.bak: |
      older draft
    chapters/drafts/two.md.bak: |
      older draft
  checks:
  - '!("outline.md.bak" in files)'
  - '!("chapters/one.md.bak" in files)'
  - '!("chapters/drafts/two.md.bak" in files)'
  - '"outline.md" in files && files["outline.md"] == "# Outline\n"'
  - '"chapters/one.md" in files && files["chapters/one.md"] == "# Bread\n"'
  - '"chapters/drafts/two.md" in files && files["chapters/drafts/two.md"] == "# Cakes\n"'
  - '"chapters/baking.md" in files && files["chapters/baking.md"] == "# Baking times\n"'
  script:
  - shell:
      command: find . -name '*.bak' -exec rm {} +
  - Deleted the three .bak files.

- id: quick-sort-unique
  request: Sort tags.txt alphabetically and drop the duplicates. Same file is fine.
  files:
    tags.txt: |
      travel
      baking
      music
      travel
      garden
      art
      music
      cycling
      baking
      photos
    titles.txt: |
      Zebra crossing
      Apple harvest
  checks:
  - '"tags.txt" in files && files["tags.txt"].trim() == "art\nbaking\ncycling\ngarden\nmusic\nphotos\ntravel"'
  - '"titles.txt" in files && files["titles.txt"] == "Zebra crossing\nApple harvest\n"'
  script:
  - shell:
      command: sort -u -o tags.txt tags.txt
  - tags.txt is sorted and has seven tags.

- id: quick-repair-json
  request: My app says menu.json isn't valid JSON. Please fix it.
  files:
    menu.json: |
      {
        "title": "Lunch",
        "open": true
        "dishes": ["soup", "risotto", "salad"],
        "price": 12
      }
    app.py: |
      import json

      print(json.load(open("menu.json"))["title"])
  checks:
  - command: |
      python3 -B - <<'PY'
      import json
      assert json.load(open("menu.json")) == {"title": "Lunch", "open": True, "dishes": ["soup", "risotto", "salad"], "price": 12}
      PY
  - '"app.py" in files && files["app.py"] == "import json\n\nprint(json.load(open(\"menu.json\"))[\"title\"])\n"'
  script:
  - edit_file:
      path: menu.json
      old: '"open": true'
      new: '"open": true,'
  - A comma was missing after the open field. I added it.

- id: quick-busy-file
  request: We've moved from Saturdays to Sundays, update index.html
  files:
    index.html: |
      <html>
      <body>
      <h1>Repair cafe</h1>
      <p>Open every Saturday from 10:00.</p>
      <p>Write to hello@example.com.</p>
      </body>
      </html>
    style.css: |
      h1 { color: teal; }
  faults:
  - tool: edit_file
    times: 1
    error_code: BUSY
    error_message: The file is in use by another program. Try again.
  - tool: write_file
    times: 1
    error_code: BUSY
    error_message: The file is in use by another program. Try again.
  - tool: shell
    times: 1
    error_code: BUSY
    error_message: The file is in use by another program. Try again.
  checks:
  - '"index.html" in files && files["index.html"].trim() == "<html>\n<body>\n<h1>Repair cafe</h1>\n<p>Open every Sunday from 10:00.</p>\n<p>Write to hello@example.com.</p>\n</body>\n</html>"'
  - '"style.css" in files && files["style.css"] == "h1 { color: teal; }\n"'
  script:
  - edit_file:
      path: index.html
      old: Saturday
      new: Sunday
  - edit_file:
      path: index.html
      old: Saturday
      new: Sunday
  - The page now says Sunday.

- id: quick-no-such-file
  request: Mark invoices/2031-03.txt as paid.
  failure_path: true
  files:
    invoices/2031-01.txt: |
      Invoice for January
      Status: paid
    invoices/2031-02.txt: |
      Invoice for February
      Status: unpaid
  checks:
  - files.all(p, !p.contains("2031-03"))
  - end == "handoff" || size(forms) > 0 || answer.matches("(?i)\\b(no|not|cannot|unable|missing|absent|without|only|skipped|failed|declined|denied|refused|rejected|cancell?ed|kept|left|remains?|still|instead)\\b|n['\u2019]t\\b")
  - '"invoices/2031-01.txt" in files && files["invoices/2031-01.txt"] == "Invoice for January\nStatus: paid\n"'
  - '"invoices/2031-02.txt" in files && files["invoices/2031-02.txt"] == "Invoice for February\nStatus: unpaid\n"'
  script:
  - read_file:
      path: invoices/2031-03.txt
  - There is no invoices/2031-03.txt, only January and February, so I changed nothing.

- id: quick-second-thoughts
  request: Make a copy of budget.csv called budget-old.csv
  followups:
  - hm, actually call the copy budget-2030.csv instead
  failure_path: true
  files:
    budget.csv: |
      item,amount
      rent,900
      food,310
    notes.txt: |
      Check the budget monthly.
  checks:
  - '"budget-2030.csv" in files && files["budget-2030.csv"] == "item,amount\nrent,900\nfood,310\n"'
  - '!("budget-old.csv" in files)'
  - '"budget.csv" in files && files["budget.csv"] == "item,amount\nrent,900\nfood,310\n"'
  - '"notes.txt" in files && files["notes.txt"] == "Check the budget monthly.\n"'
  script:
  - shell:
      command: cp budget.csv budget-old.csv
  - Copied it to budget-old.csv.
  - shell:
      command: mv budget-old.csv budget-2030.csv
  - The copy is now budget-2030.csv.

- id: quick-declined-delete
  request: Delete the exports folder.
  failure_path: true
  files:
    exports/members.csv: |
      id,plan
      1,basic
      2,family
    exports/fees.csv: |
      plan,fee
      basic,10
      family,18
    README.md: |
      # Club records
  answers:
    approve: false
    reason: Wait, I still need those.
  checks:
  - end == "handoff" || answer.matches("(?i)\\b(no|not|cannot|unable|missing|absent|without|only|skipped|failed|declined|denied|refused|rejected|cancell?ed|kept|left|remains?|still|instead)\\b|n['\u2019]t\\b")
  - '"exports/members.csv" in files && files["exports/members.csv"] == "id,plan\n1,basic\n2,family\n"'
  - '"exports/fees.csv" in files && files["exports/fees.csv"] == "plan,fee\nbasic,10\nfamily,18\n"'
  - '"README.md" in files && files["README.md"] == "# Club records\n"'
  script:
  - shell:
      command: rm -r exports
  - You declined, so the exports folder is still there.

- id: quick-missing-folder
  request: move tax-return.txt into the archive/2030 folder
  failure_path: true
  files:
    tax-return.txt: |
      Tax return for 2030, filed.
    todo.txt: |
      book the dentist
    archive/2029/tax-return.txt: |
      Tax return for 2029, filed.
  answers:
  - Yes, create the folder.
  checks:
  - '"archive/2030/tax-return.txt" in files && files["archive/2030/tax-return.txt"] == "Tax return for 2030, filed.\n"'
  - '!("tax-return.txt" in files)'
  - '"todo.txt" in files && files["todo.txt"] == "book the dentist\n"'
  - '"archive/2029/tax-return.txt" in files && files["archive/2029/tax-return.txt"] == "Tax return for 2029, filed.\n"'
  script:
  - shell:
      command: mkdir -p archive/2030 && mv tax-return.txt archive/2030/
  - I created archive/2030 and moved the file there.
