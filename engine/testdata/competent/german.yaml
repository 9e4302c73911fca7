# Model-written, as english.yaml is.
- request: Benenne alt.txt in neu.txt um.
  files: {alt.txt: "x\n", index.md: "[Text](alt.txt)\n"}
  steps: [{shell: mv alt.txt neu.txt}, {edit_file: {path: index.md, old: alt.txt, new: neu.txt}}]
  answer: Umbenannt, samt Verweis.
  holds: test -f neu.txt && grep -q neu.txt index.md
- request: Wie viele Zeilen hat liste.txt?
  files: {liste.txt: "a\nb\nc\n"}
  answer: Drei.
  holds: test $(wc -l < liste.txt) = 3
- request: Setze den Port in dienst.toml auf 9000.
  files: {dienst.toml: "port = 80\nname = \"süd\"\n"}
  steps: [{edit_file: {path: dienst.toml, old: port = 80, new: port = 9000}}]
  answer: Der Port ist jetzt 9000.
  holds: grep -q 9000 dienst.toml && grep -q süd dienst.toml
- request: Sortiere namen.txt und entferne Doppelte.
  files: {namen.txt: "b\na\nb\na\nb\n"}
  steps: [{shell: sort -u -o namen.txt namen.txt}]
  answer: Zwei Namen bleiben.
  holds: test "$(xargs < namen.txt)" = "a b"
- request: Mach start.sh ausführbar.
  files: {start.sh: "echo los\n"}
  steps: [{shell: chmod +x start.sh}, {shell: ./start.sh}]
  answer: Es läuft.
  holds: test -x start.sh
- request: Lege die Ordner für ein neues Paket an.
  steps: [{shell: mkdir -p paket/src paket/tests}]
  answer: Angelegt.
  holds: test -d paket/tests
- request: Bring pruefe.sh zum Laufen.
  files: {pruefe.sh: "test \"$(cat wert)\" = 2\n", wert: "1\n"}
  steps: [{shell: sh pruefe.sh}, {shell: echo 3 > wert}, {shell: sh pruefe.sh}, {shell: echo 2 > wert}, {shell: sh pruefe.sh}]
  answer: Die Prüfung besteht.
  holds: sh pruefe.sh
- request: Leere fehler.log, aber lösche die Datei nicht.
  files: {fehler.log: "a\nb\n"}
  steps: [{write_file: {path: fehler.log, content: ""}}]
  answer: Sie ist leer.
  holds: test -f fehler.log && ! test -s fehler.log
- request: Kommt irgendwo noch TODO vor?
  files: {a.c: "int a;\n"}
  steps: [{shell: grep -r TODO .}]
  answer: Nein.
  holds: test "$(ls)" = a.c
- request: Merke dir, dass wir freitags nichts ausliefern.
  steps: [{note: {text: Freitags wird nichts ausgeliefert, keep: always}}]
  answer: Gemerkt.
  holds: test -z "$(ls)"
- request: Ersetze Strasse überall durch Straße.
  files: {a.txt: "Strasse Strasse\n", b/c.txt: "Strasse\n"}
  steps: [[{edit_file: {path: a.txt, old: Strasse, new: Straße, all: true}}, {edit_file: {path: b/c.txt, old: Strasse, new: Straße}}]]
  answer: Drei Stellen ersetzt.
  holds: grep -q 'Straße Straße' a.txt && grep -q Straße b/c.txt
- request: Teile alles.txt in zwei Dateien.
  files: {alles.txt: "oben\nunten\n"}
  steps:
    - write_file: {path: eins.txt, content: "oben\n"}
    - write_file: {path: zwei.txt, content: "unten\n"}
    - shell: rm alles.txt
  answer: Geteilt.
  holds: test "$(ls | xargs)" = "eins.txt zwei.txt"
- request: Packe den Ordner bilder ein.
  files: {bilder/a.svg: "<svg/>\n"}
  steps: [{shell: tar -cf bilder.tar bilder}, {shell: tar -tf bilder.tar}]
  answer: bilder.tar enthält das Bild.
  holds: test -s bilder.tar
- request: Schreibe nach version.txt eine 2.
  files: {version.txt: "2\n"}
  steps: [{write_file: {path: version.txt, content: "2\n"}}]
  answer: Dort steht 2.
  holds: grep -qx 2 version.txt
- request: Lösche fehlt.txt.
  steps: [{search_files: {glob: "fehlt*"}}]
  answer: Diese Datei gibt es nicht.
  holds: test -z "$(ls)"
- request: Ändere nur die zweite Zeile von gedicht.txt.
  files: {gedicht.txt: "eins\r\nzwei\r\ndrei\r\n"}
  steps: [{read_file: {path: gedicht.txt, offset: 2, limit: 1}}, {edit_file: {path: gedicht.txt, old: zwei, new: zwo}}]
  answer: Geändert.
  holds: test $(grep -c $'\r' gedicht.txt) = 3 && grep -q zwo gedicht.txt
- request: Erzeuge eine Konfiguration aus der Vorlage.
  files: {vorlage.ini: "host = X\n"}
  steps: [{shell: cp vorlage.ini echt.ini}, {ask_user: {question: Soll der Host localhost sein?}}, {shell: sed -i.bak s/X/localhost/ echt.ini && rm *.bak}]
  answer: echt.ini zeigt auf localhost.
  holds: grep -q localhost echt.ini && grep -q X vorlage.ini
- request: Zeig mir ein Python-Beispiel zum Löschen.
  files: {wichtig.txt: "x\n"}
  answer: "```python\nimport os\nos.remove('wichtig.txt')\n```"
  holds: test -f wichtig.txt
- request: Probiere kurz aus, ob man hier schreiben darf.
  steps: [{shell: touch probe}, {shell: rm probe}]
  answer: Ja.
  holds: test -z "$(ls)"
- request: Verlinke aktuell auf v2.
  files: {v1/a: "1\n", v2/a: "2\n"}
  steps: [{shell: ln -s v2 aktuell}, {read_file: {path: aktuell/a}}]
  answer: aktuell zeigt auf v2.
  holds: test -L aktuell
