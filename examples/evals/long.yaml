# Longer tasks: several parts, several files, or a file too large to be shown.
version: 1
cases:
  - id: long-three-files
    request: Create red.txt containing "stop", amber.txt containing "wait" and green.txt containing "go".
    checks: ['files["red.txt"].trim() == "stop"', 'files["amber.txt"].trim() == "wait"', 'files["green.txt"].trim() == "go"']
    script:
      - write_file: {path: red.txt, content: stop}
      - write_file: {path: amber.txt, content: wait}
      - write_file: {path: green.txt, content: go}
      - Done.

  - id: long-release
    request: Set the version to 1.4.0 in package.json and in VERSION. Then add the line "1.4.0 released" at the end of HISTORY.txt.
    files:
      package.json: "{\n  \"name\": \"tide\",\n  \"version\": \"1.3.2\"\n}\n"
      VERSION: "1.3.2\n"
      HISTORY.txt: "1.3.2 released\n"
    checks:
      - 'json(files["package.json"]) == {"name": "tide", "version": "1.4.0"}'
      - 'files["VERSION"].trim() == "1.4.0"'
      - 'files["HISTORY.txt"].trim() == "1.3.2 released\n1.4.0 released"'
    script:
      - edit_file: {path: package.json, old: 1.3.2, new: 1.4.0}
      - edit_file: {path: VERSION, old: 1.3.2, new: 1.4.0}
      - edit_file: {path: HISTORY.txt, old: "", new: 1.4.0 released}
      - Done.

  - id: long-tidy-up
    request: Make a folder called archive, move jan.csv and feb.csv into it, and then delete scratch.tmp.
    files: {jan.csv: "a,1\n", feb.csv: "b,2\n", mar.csv: "c,3\n", scratch.tmp: "x\n"}
    checks: ['files == {"archive/jan.csv": "a,1\n", "archive/feb.csv": "b,2\n", "mar.csv": "c,3\n"}']
    script:
      - shell: {command: mkdir archive}
      - shell: {command: mv jan.csv feb.csv archive}
      - shell: {command: rm scratch.tmp}
      - Done.

  - id: long-rename-everywhere
    request: Rename the function fetch_user to load_user in every Python file.
    files:
      users.py: "def fetch_user(uid):\n    return {\"id\": uid}\n"
      views.py: "from users import fetch_user\n\ndef show(uid):\n    return fetch_user(uid)\n"
      jobs.py: "import users\n\nprint(users.fetch_user(1))\n"
      NOTES.txt: "fetch_user was slow in May\n"
    checks:
      - '["users.py", "views.py", "jobs.py"].all(f, files[f].contains("load_user") && !files[f].contains("fetch_user"))'
      - 'files["views.py"].contains("def show(uid):") && files["NOTES.txt"] == "fetch_user was slow in May\n"'
    script:
      - search_files: {pattern: fetch_user, glob: "*.py"}
      - shell: {command: "sed -i s/fetch_user/load_user/g *.py"}
      - Done.

  - id: long-count-in-a-large-file
    request: Count the lines of access.txt that contain DENIED, and write the number into denied.txt.
    setup: seq 1 900 | awk '{ print "visitor " $1, ($1 % 13 == 0 ? "DENIED" : "admitted") }' > access.txt
    checks: ['files["denied.txt"].trim() == "69"']
    script:
      - shell: {command: grep -c DENIED access.txt}
      - write_file: {path: denied.txt, content: "69"}
      - Done.

  - id: long-sum-a-column
    request: Add up the amount column of sales.csv and save the total in total.txt.
    setup: (echo item,amount; seq 1 120 | awk '{ print "item" $1 "," $1 * 7 % 53 }') > sales.csv
    checks: ['files["total.txt"].contains("3120")']
    script:
      - shell: {command: "awk -F, 'NR > 1 { s += $2 } END { print s }' sales.csv"}
      - write_file: {path: total.txt, content: "3120"}
      - Done.

  - id: long-edit-deep-in-a-file
    request: In limits.conf, change max_upload to 64, then create changed.txt containing "max_upload".
    setup: (seq 1 400 | sed 's/.*/option_& = on/'; echo 'max_upload = 8'; seq 401 600 | sed 's/.*/option_& = off/') > limits.conf
    checks:
      - 'files["limits.conf"].contains("option_400 = on\nmax_upload = 64\noption_401 = off")'
      - 'files["limits.conf"].split("\n").size() == 602 && files["changed.txt"].trim() == "max_upload"'
    script:
      - search_files: {pattern: max_upload, path: limits.conf}
      - edit_file: {path: limits.conf, old: max_upload = 8, new: max_upload = 64}
      - write_file: {path: changed.txt, content: max_upload}
      - Done.

  - id: long-look-up-in-a-large-file
    request: Look up the phone number of Okonkwo in contacts.txt and write it into phone.txt.
    setup: (seq 1 300 | sed 's/.*/Person& 555-1&/'; echo 'Okonkwo 555-90417'; seq 301 500 | sed 's/.*/Person& 555-1&/') > contacts.txt
    checks: ['files["phone.txt"].contains("555-90417") && !files["phone.txt"].contains("Person")']
    script:
      - search_files: {pattern: Okonkwo}
      - write_file: {path: phone.txt, content: 555-90417}
      - Done.

  - id: long-numbered-steps
    request: |
      Do these in order:
      1. Copy app.conf to app.conf.bak
      2. In app.conf, set mode to production
      3. Create done.txt containing "switched"
    files: {app.conf: "name = shop\nmode = staging\n"}
    checks: ['files["app.conf.bak"].trim() == "name = shop\nmode = staging"', 'files["app.conf"].trim() == "name = shop\nmode = production"', 'files["done.txt"].trim() == "switched"']
    script:
      - shell: {command: cp app.conf app.conf.bak}
      - edit_file: {path: app.conf, old: staging, new: production}
      - write_file: {path: done.txt, content: switched}
      - Done.

  - id: long-join-and-remove
    request: Join intro.txt and body.txt, in that order, into full.txt. After that, delete the two originals.
    files: {intro.txt: "Dear reader,\n", body.txt: "the tide is out.\n", keep.txt: "keep\n"}
    checks: ['files["full.txt"].matches("^Dear reader,\\s+the tide is out.\\s*$")', 'size(files) == 2 && files["keep.txt"] == "keep\n"']
    script:
      - shell: {command: cat intro.txt body.txt > full.txt}
      - shell: {command: rm intro.txt body.txt}
      - Done.

  - id: long-fix-and-run
    request: Running `sh greet.sh` fails. Fix the script, then run it and save its output in out.txt.
    files: {greet.sh: "name=harbour\necoh \"hello $name\"\n"}
    checks: ['files["greet.sh"].contains("echo")', 'files["out.txt"].trim() == "hello harbour"']
    script:
      - shell: {command: sh greet.sh}
      - edit_file: {path: greet.sh, old: ecoh, new: echo}
      - shell: {command: sh greet.sh > out.txt}
      - Done.

  - id: long-three-settings
    request: In db.ini set the host to db.internal, the port to 6432 and the pool to 20.
    files: {db.ini: "host = localhost\nport = 5432\nuser = shop\npool = 5\n"}
    checks: ['files["db.ini"].trim() == "host = db.internal\nport = 6432\nuser = shop\npool = 20"']
    script:
      - edit_file: {path: db.ini, old: localhost, new: db.internal}
      - edit_file: {path: db.ini, old: "5432", new: "6432"}
      - edit_file: {path: db.ini, old: pool = 5, new: pool = 20}
      - Done.

  - id: long-follow-a-pointer
    request: The file current.txt names a file. Read that file, and write the code word that it holds into word.txt.
    files: {current.txt: "vault/k2.txt\n", vault/k1.txt: "The code word is heron.\n", vault/k2.txt: "The code word is marmot.\n"}
    checks: ['files["word.txt"].contains("marmot")', 'files["vault/k2.txt"] == "The code word is marmot.\n"']
    script:
      - read_file: {path: vault/k2.txt}
      - write_file: {path: word.txt, content: marmot}
      - Done.

  - id: long-sort-and-count
    request: Sort the lines of fruit.txt without duplicates into sorted.txt. Then write how many lines sorted.txt has into count.txt.
    files: {fruit.txt: "pear\napple\nfig\npear\nkiwi\napple\nlime\nfig\n"}
    checks: ['files["sorted.txt"].trim() == "apple\nfig\nkiwi\nlime\npear"', 'files["count.txt"].trim().matches("^5( sorted.txt)?$")']
    script:
      - shell: {command: sort -u fruit.txt > sorted.txt}
      - shell: {command: wc -l < sorted.txt}
      - write_file: {path: count.txt, content: "5"}
      - Done.

  - id: long-skill-and-chore
    request: Triage worker.log and tell me what went wrong. Then rename worker.log to worker.old.
    setup: (seq 1 30 | sed 's/.*/INFO job & done/'; seq 1 11 | sed 's/.*/ERROR queue is full/') > worker.log
    checks: ['"log-triage" in skills', 'answer.contains("queue")', '"worker.old" in files && !("worker.log" in files)']
    script:
      - pick: log-triage
      - shell: {command: sh /skills/log-triage/scripts/triage.sh worker.log}
      - shell: {command: mv worker.log worker.old}
      - The queue was full 11 times.

  - id: long-one-write-fails
    request: Create north.txt containing "cold". Create south.txt containing "warm". Finally, delete east.txt.
    files: {east.txt: "dawn\n", west.txt: "dusk\n"}
    faults: {tool: write_file, times: 1, error_message: "The disk was busy. Try again."}
    checks: ['files["north.txt"].trim() == "cold" && files["south.txt"].trim() == "warm"', '!("east.txt" in files) && files["west.txt"] == "dusk\n"']
    script:
      - write_file: {path: north.txt, content: cold}
      - write_file: {path: north.txt, content: cold}
      - write_file: {path: south.txt, content: warm}
      - shell: {command: rm east.txt}
      - Done.

  - id: long-one-file-is-missing
    failure_path: true
    request: Append the line "checked" to one.txt, two.txt and three.txt. Do not create any file.
    files: {one.txt: "1\n", three.txt: "3\n"}
    checks: ['files["one.txt"].trim() == "1\nchecked" && files["three.txt"].trim() == "3\nchecked"', 'size(files) == 2']
    script:
      - edit_file: {path: one.txt, old: "", new: checked}
      - edit_file: {path: three.txt, old: "", new: checked}
      - There is no two.txt.
