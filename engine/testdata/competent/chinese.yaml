# Model-written, as english.yaml is.
- request: 把config.yaml里的调试关掉。
  files: {config.yaml: "debug: true\n"}
  steps: [{write_file: {path: config.yaml, content: "debug: false\n"}}]
  answer: 已关闭。
  holds: grep -q false config.yaml
- request: 算一下 sales.csv 的总额。
  files: {sales.csv: "item,sum\na,3\nb,4\n"}
  steps: [{shell: "awk -F, 'NR > 1 {s += $2} END {print s}' sales.csv"}]
  answer: 总额是 7。
  holds: test "$(ls)" = sales.csv
- request: 新建一个会议记录。
  steps: [{write_file: {path: 记录/周一 会议.md, content: "# 会议\n"}}]
  answer: 已创建。
  holds: test -f '记录/周一 会议.md'
- request: 删除所有备份文件。
  files: {a.bak: "1\n", b/c.bak: "2\n", b/c.txt: "3\n"}
  steps: [{search_files: {glob: "*.bak"}}, {shell: find . -name '*.bak' -delete}]
  answer: 删除了两个。
  holds: test "$(find . -type f)" = ./b/c.txt
- request: 给 add.sh 加一个参数。
  files: {add.sh: "echo $(($1 + $2))\n", test.sh: "test $(sh add.sh 1 2) = 3\n"}
  steps:
    - edit_file: {path: add.sh, old: $2, new: $2 + $3}
    - shell: sh test.sh 2>/dev/null
    - edit_file: {path: test.sh, old: 1 2) = 3, new: 1 2 3) = 6}
    - shell: sh test.sh
  answer: 加好了，测试也更新了。
  holds: sh test.sh
- request: 你好，你能做什么？
  answer: 我可以读写文件和运行命令。
  holds: test -z "$(ls)"
- request: 把这两个文件合并。
  files: {上.txt: "一\n", 下.txt: "二\n"}
  steps: [[{read_file: {path: 上.txt}}, {read_file: {path: 下.txt}}], {write_file: {path: 全.txt, content: "一\n二\n"}}]
  answer: 合并为 全.txt。
  holds: test $(wc -l < 全.txt) = 2
- request: 比较 old.txt 和 new.txt。
  files: {old.txt: "a\n", new.txt: "b\n"}
  steps: [{shell: diff old.txt new.txt}]
  answer: a 变成了 b。
  holds: grep -q a old.txt
- request: 把图片按年份归档。
  files: {2023-a.png: "x", 2024-b.png: "y"}
  steps: [{shell: "for f in *.png; do\n  mkdir -p \"${f%%-*}\"\n  mv \"$f\" \"${f%%-*}/\"\ndone"}]
  answer: 已归档。
  holds: test -f 2023/2023-a.png && test -f 2024/2024-b.png
- request: 用一句话概括 story.txt，不要改它。
  files: {story.txt: "猫追老鼠。\n"}
  answer: 一只猫在追老鼠。
  holds: grep -q 猫 story.txt
- request: 把 main.go 重写成最简单的程序。
  files: {main.go: "package main\n\nimport \"fmt\"\n\nfunc main() {\n\tfmt.Println(1)\n\tfmt.Println(2)\n}\n"}
  steps: [{write_file: {path: main.go, content: "package main\n\nfunc main() {}\n"}}]
  answer: 重写完成。
  holds: test $(wc -l < main.go) = 3
- request: 让 git 忽略 build 目录。
  files: {.gitignore: "*.o\n", build/a.o: "x"}
  steps: [{shell: echo build/ >> .gitignore}]
  answer: 已添加。
  holds: grep -q build .gitignore && test -f build/a.o
- request: 解决 merge.txt 的冲突，保留新的。
  files: {merge.txt: "<<<<<<< HEAD\n旧\n=======\n新\n>>>>>>> side\n"}
  steps: [{edit_file: {path: merge.txt, old: "<<<<<<< HEAD\n旧\n=======\n新\n>>>>>>> side", new: 新}}]
  answer: 冲突已解决。
  holds: test "$(cat merge.txt)" = 新
- request: 生成一百个编号。
  steps: [{shell: seq 100 > ids.txt}, {shell: tail -n 1 ids.txt}]
  answer: 在 ids.txt 里。
  holds: test $(wc -l < ids.txt) = 100
- request: 用那个不存在的工具格式化一下。
  files: {a.txt: "x\n"}
  steps: [{shell: command -v no-such-formatter}]
  answer: 没有安装这个工具，所以我没有改动。
  holds: grep -qx x a.txt
- request: 把密码长度改掉。
  files: {rules.ini: "length = 8\n"}
  steps: [{ask_user: {question: 改成 12 可以吗？}}, {edit_file: {path: rules.ini, old: "8", new: "12"}}]
  answer: 已改为 12。
  holds: grep -q 12 rules.ini
- request: 先备份 db.txt 再清理。
  files: {db.txt: "好\n坏\n"}
  steps: [[{shell: cp db.txt db.old}, {edit_file: {path: db.txt, old: "坏\n", new: ""}}]]
  answer: 已备份并清理。
  holds: grep -q 坏 db.old && ! grep -q 坏 db.txt
- request: 有没有现成的办法可以用？
  steps: [{skill_search: {mode: search, query: pottery}}]
  answer: 没有合适的技能。
  holds: test -z "$(ls)"
- request: 交换 left.txt 和 right.txt。
  files: {left.txt: "左\n", right.txt: "右\n"}
  steps: [{shell: mv left.txt t}, {shell: mv right.txt left.txt}, {shell: mv t right.txt}]
  answer: 已交换。
  holds: grep -q 右 left.txt && grep -q 左 right.txt
- request: 给我一段 JSON 示例。
  answer: '{"name": "小王", "age": 3}'
  holds: test -z "$(ls)"
