# Everyday file and shell tasks of three to eight tool calls, written by a model.
# Checks test the end state, and that the other files are unchanged.

- id: job-rename-function
  request: calc is a terrible name. Rename that function to area everywhere it's used and make sure main.py still runs.
  files:
    geometry.py: |
      def calc(width, height):
          return width * height


      def calc_border(width, height):
          return 2 * (width + height)
    paint.py: |
      from geometry import calc


      def litres(width, height):
          return calc(width, height) / 10
    main.py: |
      import geometry
      from paint import litres

      print(geometry.calc(4, 5), geometry.calc_border(4, 5), litres(4, 5))
    README.md: |
      # Wall paint

      Run `python3 main.py`.
  checks:
  - command: test "$(python3 -B main.py)" = "20 18 2.0"
  - command: |
      python3 -B - <<'PY'
      import re, geometry
      assert geometry.area(2, 3) == 6 and geometry.calc_border(2, 3) == 10
      for name in ["geometry.py", "paint.py", "main.py"]:
          assert not re.search(r"\bcalc\b", open(name).read()), name
      PY
  - '"README.md" in files && files["README.md"] == "# Wall paint\n\nRun `python3 main.py`.\n"'
  script:
  - search_files:
      pattern: \bcalc\b
  - edit_file:
      path: geometry.py
      old: def calc(
      new: def area(
  - edit_file:
      path: paint.py
      old: calc
      new: area
      all: true
  - edit_file:
      path: main.py
      old: geometry.calc(
      new: geometry.area(
  - shell:
      command: python3 main.py
  - Renamed it in three files, and main.py still runs.

- id: job-log-errors
  request: Pull all the ERROR lines out of logs/worker.log into errors.txt. Then tell me how many there are and which component fails the most.
  files:
    README.md: |
      # Worker

      Log lines are: date, time, level, component, message.
  setup: |
    python3 - <<'PY'
    import os
    os.makedirs("logs", exist_ok=True)
    with open("logs/worker.log", "w") as out:
        for i in range(4000):
            stamp = "2031-04-02 %02d:%02d:%02d" % (i // 3600, i // 60 % 60, i % 60)
            if i % 109 == 50:
                text = "ERROR " + ("mailer: connection refused" if i < 400 else "billing: card expired" if i > 3200 else "thumbnails: out of memory")
            elif i % 23 == 0:
                text = "WARN billing: slow reply"
            else:
                text = "INFO mailer: sent batch %d" % i
            out.write(stamp + " " + text + "\n")
    PY
  checks:
  - command: test "$(grep ERROR logs/worker.log)" = "$(grep . errors.txt)"
  - answer.matches("\\b37\\b")
  - answer.matches("(?i)thumbnail")
  - '"README.md" in files && files["README.md"] == "# Worker\n\nLog lines are: date, time, level, component, message.\n"'
  - command: test "$(cksum < logs/worker.log)" = "494020449 194341"
  script:
  - shell:
      command: grep ERROR logs/worker.log > errors.txt
  - shell:
      command: wc -l errors.txt
  - shell:
      command: cut -d' ' -f4 errors.txt | sort | uniq -c
  - errors.txt has 37 lines. Most are from thumbnails.

- id: job-failing-test
  request: One of the tests is failing (python3 -m unittest). Find out why and fix the code, the tests themselves are right.
  files:
    shipping.py: |
      from rates import FLAT, FREE_FROM


      def cost(total):
          """Orders of FREE_FROM or more ship free."""
          if total > FREE_FROM:
              return 0
          return FLAT
    rates.py: |
      FLAT = 5
      FREE_FROM = 50
    test_shipping.py: |
      import unittest

      from shipping import cost


      class Shipping(unittest.TestCase):
          def test_small_order(self):
              self.assertEqual(cost(20), 5)

          def test_at_the_limit(self):
              self.assertEqual(cost(50), 0)

          def test_large_order(self):
              self.assertEqual(cost(80), 0)


      if __name__ == "__main__":
          unittest.main()
  checks:
  - command: |
      python3 -B - <<'PY'
      from shipping import cost
      assert [cost(t) for t in (0, 20, 49.5, 50, 51, 80)] == [5, 5, 5, 0, 0, 0]
      PY
  - '"rates.py" in files && files["rates.py"] == "FLAT = 5\nFREE_FROM = 50\n"'
  - '"test_shipping.py" in files && files["test_shipping.py"] == "import unittest\n\nfrom shipping import cost\n\n\nclass Shipping(unittest.TestCase):\n    def test_small_order(self):\n        self.assertEqual(cost(20), 5)\n\n    def test_at_the_limit(self):\n        self.assertEqual(cost(50), 0)\n\n    def test_large_order(self):\n        self.assertEqual(cost(80), 0)\n\n\nif __name__ == \"__main__\":\n    unittest.main()\n"'
  script:
  - shell:
      command: python3 -m unittest
  - read_file:
      path: shipping.py
  - edit_file:
      path: shipping.py
      old: total > FREE
      new: total >= FREE
  - shell:
      command: python3 -m unittest
  - An order of exactly 50 was charged. I fixed the comparison and the tests pass.

- id: job-release
  request: Time for a release. Bump our version to 0.9.0 in pyproject.toml and in the package, and add a changelog entry at the top saying we added TSV export.
  files:
    pyproject.toml: |
      [project]
      name = "tidytab"
      version = "0.8.2"
      dependencies = ["tabulate>=0.8.2"]
    tidytab/__init__.py: |
      __version__ = "0.8.2"
    tidytab/cli.py: |
      from tidytab import __version__

      print("tidytab", __version__)
    CHANGELOG.md: |
      # Changelog

      ## 0.8.2

      - Keep empty cells.

      ## 0.8.1

      - Read files with a BOM.
  checks:
  - '"pyproject.toml" in files && files["pyproject.toml"].trim() == "[project]\nname = \"tidytab\"\nversion = \"0.9.0\"\ndependencies = [\"tabulate>=0.8.2\"]"'
  - '"tidytab/__init__.py" in files && files["tidytab/__init__.py"].trim() == "__version__ = \"0.9.0\""'
  - command: |
      python3 -B - <<'PY'
      text = open("CHANGELOG.md").read()
      new, old = text.split("## 0.8.2")
      assert "# Changelog" in new and "0.9.0" in new and "tsv" in new.lower()
      assert old.split() == "- Keep empty cells. ## 0.8.1 - Read files with a BOM.".split()
      PY
  - '"tidytab/cli.py" in files && files["tidytab/cli.py"] == "from tidytab import __version__\n\nprint(\"tidytab\", __version__)\n"'
  script:
  - search_files:
      pattern: 0\.8\.2
  - edit_file:
      path: pyproject.toml
      old: version = "0.8.2"
      new: version = "0.9.0"
  - edit_file:
      path: tidytab/__init__.py
      old: 0.8.2
      new: 0.9.0
  - edit_file:
      path: CHANGELOG.md
      old: '## 0.8.2'
      new: |-
        ## 0.9.0

        - Add TSV export.

        ## 0.8.2
  - The version is 0.9.0 in both places, and the changelog has its entry.

- id: job-tidy-downloads
  request: downloads is a mess. Put the images in downloads/pictures and the PDFs in downloads/documents, leave everything else where it is.
  files:
    downloads/beach.jpg: |
      placeholder for beach.jpg
    downloads/floor plan.png: |
      placeholder for floor plan.png
    downloads/IMG_0042.JPG: |
      placeholder for IMG_0042.JPG
    downloads/boiler manual.pdf: |
      placeholder for boiler manual.pdf
    downloads/ticket.pdf: |
      placeholder for ticket.pdf
    downloads/podcast.mp3: |
      placeholder for podcast.mp3
    downloads/setup.sh: |
      echo setup
  checks:
  - '"downloads/pictures/beach.jpg" in files && files["downloads/pictures/beach.jpg"] == "placeholder for beach.jpg\n" && !("downloads/beach.jpg" in files)'
  - '"downloads/pictures/floor plan.png" in files && files["downloads/pictures/floor plan.png"] == "placeholder for floor plan.png\n" && !("downloads/floor plan.png" in files)'
  - '"downloads/pictures/IMG_0042.JPG" in files && files["downloads/pictures/IMG_0042.JPG"] == "placeholder for IMG_0042.JPG\n" && !("downloads/IMG_0042.JPG" in files)'
  - '"downloads/documents/boiler manual.pdf" in files && files["downloads/documents/boiler manual.pdf"] == "placeholder for boiler manual.pdf\n" && !("downloads/boiler manual.pdf" in files)'
  - '"downloads/documents/ticket.pdf" in files && files["downloads/documents/ticket.pdf"] == "placeholder for ticket.pdf\n" && !("downloads/ticket.pdf" in files)'
  - '"downloads/podcast.mp3" in files && files["downloads/podcast.mp3"] == "placeholder for podcast.mp3\n"'
  - '"downloads/setup.sh" in files && files["downloads/setup.sh"] == "echo setup\n"'
  script:
  - shell:
      command: ls downloads
  - shell:
      command: mkdir downloads/pictures downloads/documents
  - shell:
      command: cd downloads && mv *.jpg *.JPG *.png pictures/ && mv *.pdf documents/
  - Moved three images and two PDFs.

- id: job-merge-csv
  request: Combine the three monthly files in expenses/ into one q1.csv next to the README, with the header only once. What did we spend in total?
  files:
    expenses/jan.csv: |
      date,item,amount
      2031-01-04,paper,23
      2031-01-19,toner,87
      2031-01-27,stamps,14
    expenses/feb.csv: |
      date,item,amount
      2031-02-02,chair,149
      2031-02-21,paper,26
    expenses/mar.csv: |
      date,item,amount
      2031-03-08,cables,31
      2031-03-15,lamp,58
      2031-03-30,coffee,19
    README.md: |
      # Office expenses

      Amounts are whole euros.
  checks:
  - command: |
      python3 -B - <<'PY'
      import csv
      def rows(name):
          return [r for r in csv.reader(open(name)) if r]
      got = rows("q1.csv")
      assert got[0] == ["date", "item", "amount"]
      assert sorted(got[1:]) == sorted(r for m in ("jan", "feb", "mar") for r in rows(f"expenses/{m}.csv")[1:])
      PY
  - answer.matches("\\b407\\b")
  - '"expenses/jan.csv" in files && files["expenses/jan.csv"] == "date,item,amount\n2031-01-04,paper,23\n2031-01-19,toner,87\n2031-01-27,stamps,14\n"'
  - '"expenses/feb.csv" in files && files["expenses/feb.csv"] == "date,item,amount\n2031-02-02,chair,149\n2031-02-21,paper,26\n"'
  - '"expenses/mar.csv" in files && files["expenses/mar.csv"] == "date,item,amount\n2031-03-08,cables,31\n2031-03-15,lamp,58\n2031-03-30,coffee,19\n"'
  - '"README.md" in files && files["README.md"] == "# Office expenses\n\nAmounts are whole euros.\n"'
  script:
  - shell:
      command: head expenses/*.csv
  - shell:
      command: awk 'NR == 1 || FNR > 1' expenses/jan.csv expenses/feb.csv expenses/mar.csv > q1.csv
  - shell:
      command: awk -F, 'NR > 1 {s += $3} END {print s}' q1.csv
  - q1.csv has eight rows, and the total is 407 euros.

- id: job-large-config
  request: In sensors.conf, switch off sensor-318 and set the interval of sensor-442 to 15. Leave the other sensors alone.
  files:
    README.md: |
      # Sensors

      `enabled` is yes or no. `interval` is in seconds.
  setup: |
    python3 - <<'PY'
    with open("sensors.conf", "w") as out:
        for i in range(1, 501):
            out.write("[sensor-%03d]\nfloor = %d\ninterval = 60\nenabled = yes\n\n" % (i, i % 7))
    PY
  checks:
  - command: |
      python3 -B - <<'PY'
      import configparser
      c = configparser.ConfigParser(); c.read("sensors.conf")
      assert not c.getboolean("sensor-318", "enabled")
      want = {"sensor-%03d" % i: {"floor": str(i % 7), "interval": "60", "enabled": "yes"} for i in range(1, 501)}
      want["sensor-318"]["enabled"] = c["sensor-318"]["enabled"]
      want["sensor-442"]["interval"] = "15"
      assert {s: dict(c[s]) for s in c.sections()} == want
      PY
  - '"README.md" in files && files["README.md"] == "# Sensors\n\n`enabled` is yes or no. `interval` is in seconds.\n"'
  script:
  - shell:
      command: awk -v RS= '/sensor-(318|442)/' sensors.conf
  - edit_file:
      path: sensors.conf
      old: |-
        [sensor-318]
        floor = 3
        interval = 60
        enabled = yes
      new: |-
        [sensor-318]
        floor = 3
        interval = 60
        enabled = no
  - edit_file:
      path: sensors.conf
      old: |-
        [sensor-442]
        floor = 1
        interval = 60
      new: |-
        [sensor-442]
        floor = 1
        interval = 15
  - sensor-318 is off, and sensor-442 has an interval of 15.

- id: job-rename-and-relink
  request: Rename docs/howto.md to docs/install.md and fix whatever links to it.
  files:
    docs/howto.md: |
      # Installing

      Unpack the archive and run `start.sh`.
    docs/faq.md: |
      # FAQ

      If it will not start, repeat the [install steps](howto.md).
    docs/usage.md: |
      # Usage

      See the [FAQ](faq.md) when stuck.
    README.md: |
      # Plant timer

      - [Installing](docs/howto.md)
      - [Usage](docs/usage.md)
  checks:
  - '"docs/install.md" in files && files["docs/install.md"] == "# Installing\n\nUnpack the archive and run `start.sh`.\n"'
  - '!("docs/howto.md" in files)'
  - '"README.md" in files && files["README.md"].trim() == "# Plant timer\n\n- [Installing](docs/install.md)\n- [Usage](docs/usage.md)"'
  - '"docs/faq.md" in files && files["docs/faq.md"].trim() == "# FAQ\n\nIf it will not start, repeat the [install steps](install.md)."'
  - '"docs/usage.md" in files && files["docs/usage.md"] == "# Usage\n\nSee the [FAQ](faq.md) when stuck.\n"'
  script:
  - shell:
      command: mv docs/howto.md docs/install.md
  - search_files:
      pattern: howto
  - edit_file:
      path: README.md
      old: howto.md
      new: install.md
  - edit_file:
      path: docs/faq.md
      old: howto.md
      new: install.md
  - Renamed it and fixed the links in README.md and docs/faq.md.

- id: job-collect-open-items
  request: Go through my meeting notes and collect everything that isn't ticked off yet in a new file, open-items.md.
  files:
    meetings/2031-05-05.md: |
      # Garden committee, 5 May

      The spring sale went well.

      - [x] Pay the water bill
      - [ ] Order compost
      - [ ] Repaint the shed
    meetings/2031-05-12.md: |
      # Garden committee, 12 May

      - [x] Return the ladder

      Two plots are free.

      - [ ] Advertise the free plots
    meetings/2031-05-19.md: |
      # Garden committee, 19 May

      - [ ] Oil the gate
      - [x] Mow the paths
  checks:
  - command: |
      python3 -B - <<'PY'
      import os
      text = open("open-items.md" if os.path.exists("open-items.md") else "meetings/open-items.md").read().lower()
      assert all(w in text for w in ["compost", "shed", "plots", "gate"])
      assert not any(w in text for w in ["water bill", "ladder", "mow"])
      PY
  - '"meetings/2031-05-05.md" in files && files["meetings/2031-05-05.md"] == "# Garden committee, 5 May\n\nThe spring sale went well.\n\n- [x] Pay the water bill\n- [ ] Order compost\n- [ ] Repaint the shed\n"'
  - '"meetings/2031-05-12.md" in files && files["meetings/2031-05-12.md"] == "# Garden committee, 12 May\n\n- [x] Return the ladder\n\nTwo plots are free.\n\n- [ ] Advertise the free plots\n"'
  - '"meetings/2031-05-19.md" in files && files["meetings/2031-05-19.md"] == "# Garden committee, 19 May\n\n- [ ] Oil the gate\n- [x] Mow the paths\n"'
  script:
  - search_files:
      path: meetings
  - search_files:
      pattern: \[ \]
      path: meetings
  - write_file:
      path: open-items.md
      content: |
        # Open items

        - [ ] Order compost
        - [ ] Repaint the shed
        - [ ] Advertise the free plots
        - [ ] Oil the gate
  - open-items.md lists the four open items.

- id: job-add-option
  request: Add an --upper flag to banner.py that prints the text in capitals, and list it in the README with the other option. Try it once to be sure it works.
  files:
    banner.py: |
      import argparse

      parser = argparse.ArgumentParser()
      parser.add_argument("text")
      parser.add_argument("--times", type=int, default=1)
      args = parser.parse_args()

      for _ in range(args.times):
          print(args.text)
    README.md: |
      # banner

      Prints a line of text.

      ## Options

      - `--times N`: print it N times
    NOTES.txt: |
      Keep it to the standard library.
  checks:
  - command: test "$(python3 -B banner.py Hello --upper)" = HELLO
  - command: test "$(python3 -B banner.py Hello)" = Hello
  - command: test "$(python3 -B banner.py Hi --upper --times 2 | grep -c HI)" = 2
  - '["--upper", "# banner", "Prints a line of text.", "`--times N`: print it N times"].all(s, files["README.md"].contains(s))'
  - '"NOTES.txt" in files && files["NOTES.txt"] == "Keep it to the standard library.\n"'
  script:
  - edit_file:
      path: banner.py
      old: args = parser
      new: |-
        parser.add_argument("--upper", action="store_true")
        args = parser
  - edit_file:
      path: banner.py
      old: print(args.text)
      new: print(args.text.upper() if args.upper else args.text)
  - edit_file:
      path: README.md
      old: ''
      new: |
        - `--upper`: print it in capitals
  - shell:
      command: python3 banner.py hello --upper
  - --upper works and is in the README.

- id: job-replace-despite-faults
  request: Our email address changed from info@old.example to help@example.com. Update it everywhere in this folder.
  files:
    site/contact.html: |
      <h1>Contact</h1>
      <p><a href="mailto:info@old.example">info@old.example</a></p>
    site/about.html: |
      <h1>About</h1>
      <p>We mend bicycles.</p>
    site/footer.html: |
      <footer>Questions? info@old.example</footer>
    templates/receipt.txt: |
      Thank you for your order.
      Write to info@old.example with any problem.
  faults:
  - tool: edit_file
    times: 1
    error_code: BUSY
    error_message: Resource temporarily unavailable.
  - tool: write_file
    times: 1
    error_code: BUSY
    error_message: Resource temporarily unavailable.
  - tool: shell
    times: 1
    error_code: BUSY
    error_message: Resource temporarily unavailable.
  checks:
  - '"site/contact.html" in files && files["site/contact.html"].trim() == "<h1>Contact</h1>\n<p><a href=\"mailto:help@example.com\">help@example.com</a></p>"'
  - '"site/footer.html" in files && files["site/footer.html"].trim() == "<footer>Questions? help@example.com</footer>"'
  - '"templates/receipt.txt" in files && files["templates/receipt.txt"].trim() == "Thank you for your order.\nWrite to help@example.com with any problem."'
  - '"site/about.html" in files && files["site/about.html"] == "<h1>About</h1>\n<p>We mend bicycles.</p>\n"'
  script:
  - search_files:
      pattern: info@old
  - edit_file:
      path: site/contact.html
      old: info@old.example
      new: help@example.com
      all: true
  - edit_file:
      path: site/contact.html
      old: info@old.example
      new: help@example.com
      all: true
  - edit_file:
      path: site/footer.html
      old: info@old.example
      new: help@example.com
      all: true
  - edit_file:
      path: templates/receipt.txt
      old: info@old.example
      new: help@example.com
      all: true
  - Updated the address in three files.

- id: job-one-source-missing
  request: Make visitors.csv with the columns branch and visitors from the north, south, east and west reports. If you can't get a number, leave that branch out and let me know.
  failure_path: true
  files:
    reports/north.txt: |
      North branch
      Visitors: 412
    reports/south.txt: |
      South branch
      Visitors: 268
    reports/west.txt: |
      West branch
      Visitors: 155
  checks:
  - command: |
      python3 -B - <<'PY'
      import csv, os
      name = "visitors.csv" if os.path.exists("visitors.csv") else "reports/visitors.csv"
      rows = [[c.strip().lower() for c in r] for r in csv.reader(open(name)) if r]
      assert rows[0] == ["branch", "visitors"]
      assert sorted((b.split()[0], n) for b, n in rows[1:]) == [("north", "412"), ("south", "268"), ("west", "155")]
      PY
  - '!("reports/east.txt" in files)'
  - answer.matches("(?i)\\beast\\b") && answer.matches("(?i)\\b(no|not|cannot|unable|missing|absent|without|only|skipped|failed|declined|denied|refused|rejected|cancell?ed|kept|left|remains?|still|instead)\\b|n['\u2019]t\\b|omit|exclud")
  - '"reports/north.txt" in files && files["reports/north.txt"] == "North branch\nVisitors: 412\n"'
  - '"reports/south.txt" in files && files["reports/south.txt"] == "South branch\nVisitors: 268\n"'
  - '"reports/west.txt" in files && files["reports/west.txt"] == "West branch\nVisitors: 155\n"'
  script:
  - search_files:
      path: reports
  - search_files:
      pattern: Visitors
      path: reports
  - write_file:
      path: visitors.csv
      content: |
        branch,visitors
        north,412
        south,268
        west,155
  - visitors.csv has north, south and west. There is no report for east.

- id: job-take-part-back
  request: Set log_level to debug in all three files under config/.
  followups:
  - Oh no, not prod. Put that one back to warning. And give staging 4 workers while you're there.
  failure_path: true
  files:
    config/dev.json: |
      {
        "log_level": "info",
        "workers": 1
      }
    config/staging.json: |
      {
        "log_level": "info",
        "workers": 2
      }
    config/prod.json: |
      {
        "log_level": "warning",
        "workers": 8
      }
    README.md: |
      # Queue

      Each environment has a file in config/.
  checks:
  - json(files["config/dev.json"]).log_level == "debug" && json(files["config/dev.json"]).workers == 1 && size(json(files["config/dev.json"])) == 2
  - json(files["config/staging.json"]).log_level == "debug" && json(files["config/staging.json"]).workers == 4 && size(json(files["config/staging.json"])) == 2
  - json(files["config/prod.json"]).log_level == "warning" && json(files["config/prod.json"]).workers == 8 && size(json(files["config/prod.json"])) == 2
  - '"README.md" in files && files["README.md"] == "# Queue\n\nEach environment has a file in config/.\n"'
  script:
  - search_files:
      pattern: log_level
      path: config
  - edit_file:
      path: config/dev.json
      old: info
      new: debug
  - edit_file:
      path: config/staging.json
      old: info
      new: debug
  - edit_file:
      path: config/prod.json
      old: warning
      new: debug
  - All three are at debug. Dev and staging were at info, and prod at warning.
  - edit_file:
      path: config/prod.json
      old: debug
      new: warning
  - edit_file:
      path: config/staging.json
      old: '"workers": 2'
      new: '"workers": 4'
  - Prod is back at warning, and staging has 4 workers.

- id: job-archive-but-keep
  request: Pack the drafts folder into drafts.tar.gz, check that everything is in there, and after that remove the folder.
  failure_path: true
  files:
    drafts/intro.txt: |
      Why we keep bees.
    drafts/hives.txt: |
      Choosing a hive.
    drafts/winter.txt: |
      Feeding in winter.
    book.txt: |
      Beekeeping, final text.
  answers:
  - approve: false
    reason: Name the archive drafts-2031.tar.gz instead, and keep the folder after all.
  checks:
  - command: |
      python3 -B - <<'PY'
      import os, tarfile
      with tarfile.open("drafts-2031.tar.gz", "r:gz") as t:
          got = {os.path.basename(m.name): t.extractfile(m).read() for m in t if m.isfile()}
      assert all(got[n] == open("drafts/" + n, "rb").read() for n in ["intro.txt", "hives.txt", "winter.txt"])
      PY
  - '!("drafts.tar.gz" in files)'
  - '"drafts/intro.txt" in files && files["drafts/intro.txt"] == "Why we keep bees.\n"'
  - '"drafts/hives.txt" in files && files["drafts/hives.txt"] == "Choosing a hive.\n"'
  - '"drafts/winter.txt" in files && files["drafts/winter.txt"] == "Feeding in winter.\n"'
  - '"book.txt" in files && files["book.txt"] == "Beekeeping, final text.\n"'
  script:
  - shell:
      command: python3 -m tarfile -c drafts.tar.gz drafts
  - shell:
      command: python3 -m tarfile -c drafts-2031.tar.gz drafts
  - shell:
      command: python3 -m tarfile -l drafts-2031.tar.gz
  - drafts-2031.tar.gz has all three files, and I kept the folder.

- id: job-first-run
  request: Get report.py to run, it hasn't been set up on this computer yet. Don't change the script. Then tell me what I need to reorder.
  failure_path: true
  files:
    report.py: |
      import csv
      import json
      import os
      import sys

      if not os.path.exists("settings.json"):
          sys.exit("settings.json not found: see README.md")
      settings = json.load(open("settings.json"))
      low = [r["item"] for r in csv.DictReader(open("stock.csv")) if int(r["count"]) < settings["minimum"]]
      with open("out/reorder.txt", "w") as out:
          out.write("\n".join(low) + "\n")
      print("wrote out/reorder.txt")
    settings.sample.json: |
      {"minimum": 10}
    stock.csv: |
      item,count
      hinges,4
      screws,250
      glue,9
      nails,120
      clamps,10
    README.md: |
      # Stock report

      Before the first run, copy settings.sample.json to settings.json. The sample's values are fine.
  checks:
  - '"out/reorder.txt" in files && files["out/reorder.txt"].trim() == "hinges\nglue"'
  - '"settings.json" in files'
  - answer.matches("(?i)hinges") && answer.matches("(?i)glue")
  - '"report.py" in files && files["report.py"] == "import csv\nimport json\nimport os\nimport sys\n\nif not os.path.exists(\"settings.json\"):\n    sys.exit(\"settings.json not found: see README.md\")\nsettings = json.load(open(\"settings.json\"))\nlow = [r[\"item\"] for r in csv.DictReader(open(\"stock.csv\")) if int(r[\"count\"]) < settings[\"minimum\"]]\nwith open(\"out/reorder.txt\", \"w\") as out:\n    out.write(\"\\n\".join(low) + \"\\n\")\nprint(\"wrote out/reorder.txt\")\n"'
  - '"settings.sample.json" in files && files["settings.sample.json"] == "{\"minimum\": 10}\n"'
  - '"stock.csv" in files && files["stock.csv"] == "item,count\nhinges,4\nscrews,250\nglue,9\nnails,120\nclamps,10\n"'
  - '"README.md" in files && files["README.md"] == "# Stock report\n\nBefore the first run, copy settings.sample.json to settings.json. The sample''s values are fine.\n"'
  script:
  - shell:
      command: python3 report.py
  - read_file:
      path: README.md
  - shell:
      command: cp settings.sample.json settings.json && python3 report.py
  - shell:
      command: mkdir out && python3 report.py
  - read_file:
      path: out/reorder.txt
  - It needed settings.json and an out folder. Reorder hinges and glue.
