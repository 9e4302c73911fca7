# A lending desk. It uses every key that a skill's file can have.
version: 1
requires:
  bins: [sqlite3]
  python: ["isbnlib>=3", ./desk]
  npm: [left-pad]
inputs:
  - {name: isbn, label: "Which book?", type: text, required: true}
  - {name: weeks, options: [1, 2, 4], default: 2}
tools:
  - name: find_book
    description: Look a book up, café copies too.
    parameters:
      type: object
      required: [isbn]
      properties:
        isbn: {type: string}
        branch: {type: integer, minimum: 1}
    run: [python3, desk.py, find]
    effect: read
  - name: lend
    description: >
      Lend a book
      to the reader.
    returns: {type: object}
    errors:
      LOCKED: {retry: true}
      503: {retry: true}
      GONE: {description: No copy is left.}
    run: [python3, desk.py, lend, --mode, 0644, --api, 1.10]
    idempotent: true
    timeout: 1m30s
    retries: 0
  - name: take_back
    run: [python3, desk.py, back]
rules:
  - name: same-book
    tool: [lend, take_back]
    require: |
      args.isbn ==
        results.find_book.isbn
    else: ask
    message: Lend the book that was looked up.
  - tool: "*"
    require: "!has(args.force)"
flow:
  - id: loan
    tool: lend
    needs: find_book
    when: results.find_book.copies > 0
    required: true
    undo: {tool: take_back, args: {isbn: results.lend.isbn}}
  - tool: find_book
    args: {isbn: answers.isbn, branch: 1}
    probe: true
allow: [ask_user, find_book, lend, take_back]
limits: {max_steps: 12, max_failures: 2}
