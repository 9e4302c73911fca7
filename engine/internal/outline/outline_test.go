package outline

import (
	"fmt"
	"strings"
	"testing"
)

const jsx = `export function Empty() {
  return <p>You don't have any 5" items</p>;
}
function List() {
  return <p>It's at http://x.y {items.map(i => { f('a', "}")
    return'}' })}</p>;
}
function Last() { return 'a\
}' }
`

func TestDefinitions(t *testing.T) {
	for file, c := range map[string]struct{ text, want string }{
		"a.py": {`import os
LIMIT = (1,
  2)

# Adds up.
@cached
def total(a,
b):
    """Text.

def not_one():
    """
    def inner(): pass
    return a

class Cart:
    async def add(self): return "(" # )
    class Line:
        pass
`, "LIMIT 2-2-3, total() 5-7-14, Cart 16-16-19, Cart.add() 17-17-17, Cart.Line 18-18-19"},
		"a.go": {`package a

// Sum adds.
func (c *Cart[T]) Sum() int {
	return 1
}

const (
	A = 1
)

type Cart[T any] struct{}
`, "Cart.Sum() 3-4-6, A 9-9-9, Cart 12-12-12"},
		"a.js": {`import {a} from 'b'
const fs = require('fs')
const half = x => x / 2
/** Doc { */
export default async function load({a, b}) {
  if (a) { return /}/.test("}") }
}
class Cart extends mixin(Base) {
  static of (a) {
    return 1
  }
  total = () => {
  }
}
module.exports = {
  add(a) {},
  remove: function (a) {},
}
if (x) { }
;(function (global) {
  function hidden() {}
})(this)
`, "half() 3-3-3, load() 4-5-7, Cart 8-8-14, Cart.of() 9-9-11, Cart.total() 12-12-13, add() 16-16-16, remove() 17-17-17, hidden() 21-21-21"},
		"a.ts": {`export type Id = string | number;
export interface Shape<T> extends Base { size(): number }
export function make<T extends {a: 1}>(a: T): {b: string} {
  return {b: ""}
}
export const parse = (text: string): Id => {
  return 1
}
@Component({a: 1})
class View {
  private async draw(a: Map<string, number>, done: () => void): Promise<void> {}
}
`, "Id 1-1-1, Shape 2-2-2, make() 3-3-5, parse() 6-6-8, View 9-10-12, View.draw() 11-11-11"},
		"a.rs": {`use std::{fmt, io};
/// Doc {
#[derive(Debug)]
pub(crate) struct Cart<'a> { name: &'a str }
impl<'a> fmt::Display for Cart<'a> {
    pub(crate) fn fmt(&self, f: impl Fn(u8) -> u8) -> char
    where T: Copy,
    {
        '}'
    }
}
pub const MAX: u8 = 1;
`, "Cart 2-4-4, Cart 5-5-11, Cart.fmt() 6-6-10, MAX 12-12-12"},
		"A.java": {`package a;
public class Cart<T> implements A, B {
    private int[] sizes = {1, 2};
    static { load(); }
    /** Doc. */
    @Override
    public synchronized List<T> items(int a) throws X, Y {
        return new ArrayList<>() {{ add("}"); }};
    }
    record Line(int n) {}
}
`, "Cart 2-2-11, Cart.sizes 3-3-3, Cart.items() 5-7-9, Cart.Line 10-10-10"},
		"a.c": {`#include <stdio.h>
static struct node *
find(struct node *list, char c)
{
	return c == '{' ? list : 0;
}
typedef struct {
	int a;
} pair;
struct node { int a; };
int declared(void);
`, "find() 2-2-6, pair 7-7-9, node 10-10-10"},
		"a.jsx": {jsx, "Empty() 1-1-3, List() 4-4-7, Last() 8-8-9"},
		"a.tsx": {jsx, "Empty() 1-1-3, List() 4-4-7, Last() 8-8-9"},
		"if.c": {`#ifndef X
/* One. */
int one(void) {}
#else
int two(void) {}
#endif
#define OPEN \
	{
int cond(int x) {
#ifdef A
	if (x) {
#elif B
# if C
# endif
	if (x > 1) {
#else
	if (!x) {
#endif
	}
}
#if 0
int old() {
#else
int last(void) {}
#endif
`, "one() 2-3-3, two() 5-5-5, cond() 9-9-20, last() 24-24-24"},
		"run.py": {"#!/usr/bin/env python3\ndef main(): pass\n", "main() 2-2-2"},
		"above.py": {`x = f(
    1)
# Why.
@app.route(
    "/a)",

)
@plain

def route(): pass
`, "x 1-1-2, route() 3-10-10"},
		"above.ts": {`@Component({
  a: f(1),
})
class View {
  @Input() name: string;
  draw() {}
  @On(
    'click') @Log
  click() {}
}
let a = 1 /* One,
  two. */
/* Three,

   four. */
function f() {}
`, "View 1-4-10, View.draw() 6-6-6, View.click() 7-9-9, a 11-11-11, f() 13-16-16"},
		"Above.java": {`class A {
    @Override public void one() {
    }
    @Foo(a = @Bar(1),
         b = {"x"})
    void two() {}
    @Foo(a = @Bar(1)) void three() {}
}
`, "A 1-1-8, A.one() 2-2-3, A.two() 4-6-6, A.three() 7-7-7"},
		"above.rs": {`#![allow(unused)]
#[derive(Debug,
    Clone)]
#[cfg(
    feature = "x"
)]
struct P { a: u8 }
#[cfg(test)] fn one() {}
#[derive(Debug)] struct Unit(u8);
`, "P 2-7-7, one() 8-8-8, Unit 9-9-9"},
		"heads.c": {`API_EXPORT(int) one(void) {}
static int __attribute__((unused)) two(void) {}
DEFINE_LIST(pair)

API_EXPORT(char *)
three(void) {}
TEST(a, b) {}
`, "one() 1-1-1, two() 2-2-2, three() 5-5-6, TEST() 7-7-7"},
		"heads.rs": {"impl<F: Fn(u8) -> Vec<u8>> Wrap<F> {\n  fn call(&self) {}\n}\n", "Wrap 1-1-3, Wrap.call() 2-2-2"},
		"heads.ts": {`function cb(f): () => { a: 1 } {
  return f
}
Foo.prototype.bar = function () {}
const g = (a): (A | B) => {
}
`, "cb() 1-1-3, Foo.bar() 4-4-4, g() 5-5-6"},
		"a.txt": {"def a():\n  pass\n", ""},
	} {
		for form, text := range map[string]string{"LF": c.text, "CRLF and a BOM": "\uFEFF" + strings.ReplaceAll(c.text, "\n", "\r\n")} {
			var got []string
			for _, d := range Of(file, text) {
				got = append(got, fmt.Sprintf("%s%s %d-%d-%d", d.Name, map[bool]string{true: "()"}[d.Function], d.First, d.Line, d.Last))
			}
			if strings.Join(got, ", ") != c.want {
				t.Errorf("%s with %s:\n got %s\nwant %s", file, form, strings.Join(got, ", "), c.want)
			}
		}
	}
}

func TestRewritten(t *testing.T) {
	const python = `import os
class A:
    @cached
    def f(self):
        """Doc.

        More."""
        return 1

    def g(self): pass
class B:
    def g(self): pass
`
	const kept = "4-8     def f(self):\n        \"\"\"Doc.\n\n        More.\"\"\"\n        return 2\n"
	for _, c := range []struct{ file, text, code, want string }{
		{"a.py", python, "def f(self):\n    return 2", kept},
		{"a.py", python, "import os\nclass A:\n    @cached\n    def f(self):\n        return 2", kept},
		{"a.py", python, "def f(self):\n    'New.'\n    return 2", "4-8     def f(self):\n        'New.'\n        return 2\n"},
		{"a.py", python, "# Why.\ndef f(self): return 2", "3-8     # Why.\n    @cached\n    def f(self): return 2\n"},
		{"a.py", "@a(\n  1,\n  2,\n)\ndef f(): pass\n", "# Why.\ndef f(): pass", "1-5 # Why.\n@a(\n  1,\n  2,\n)\ndef f(): pass\n"},
		{"a.py", "@a(\n  1,\n  2,\n)\ndef f(): pass\n", "@a(\n  1,\n)\ndef f(): pass", "1-5 @a(\n  1,\n)\ndef f(): pass\n"},
		{"a.py", python, "import sys\ndef f(self):\n    return 2", ""},
		{"a.py", python, "def g(self):\n    return 2", ""},
		{"a.py", python + "def f(): pass\n", "def f(self):\n    return 2", kept},
		{"a.py", python + "def f(): pass\n", "def f(): return 2", "13-13 def f(): return 2\n"},
		{"a.py", python, "def h(self):\n    return 2", ""},
		{"a.py", python, "def f(self):", ""},
		{"a.py", python, "def f should return 2", ""},
		{"a.py", python, "Make f return 2.", ""},
		{"a.go", "package a\n\n// F is.\nfunc F() int {\n\treturn 1\n}\n", "func F() int { return 2 }", "4-6 func F() int { return 2 }\n"},
		{"a.go", "package a\n\nfunc F() int {\n\treturn 1\n}\n", "func F() int64", ""},
		{"a.go", "package a\n\nfunc F() int {\n\treturn 1\n}\n", "func F() int64 {", ""},
		{"a.js", "function f() { return 1 } function g() {}\n", "function f() { return 2 }", ""},
		{"a.py", python, "def f(self):\n  \"\"\"A\n  b.\"\"\"\n  return g(\n\"\"\"a\nb\"\"\")",
			"4-8     def f(self):\n      \"\"\"A\n      b.\"\"\"\n      return g(\n    \"\"\"a\nb\"\"\")\n"},
		{"a.js", "x = {\n  f() {\n  }, // Old.\n}\n", "f() {\n  return `a\nb`\n} // New.", "2-3   f() {\n    return `a\nb`\n  }, // New.\n"},
		{"a.js", "x = {\n  f() {},\n}\n", "f() { g() },", "2-2   f() { g() },\n"},
		{"a.js", "function f() {\n  return 1\n}\n", "function f() {\n  return 2", ""},
	} {
		var got string
		if r, ok := Rewritten(c.file, c.text, c.code); ok {
			got = fmt.Sprintf("%d-%d %s", r.First, r.Last, r.Text)
		}
		if got != c.want {
			t.Errorf("%q gave %q, not %q", c.code, got, c.want)
		}
	}
}

func TestEntangled(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.js", "function a() { return 1 } function b() { return 2 }", "b"},
		{"a.js", "function b() {\n} function a() {\n}", "b"},
		{"a.js", "class B { a() {} }", "B"},
		{"a.js", "class a { b() {} }", ""},
		{"a.js", "const a = f(1, c = 2),\n  b = 2;", "b"},
		{"a.ts", "function a<T, U = T>({\n  b,\n}: P) {\n  function c() {}\n}", ""},
		{"a.jsx", "function a() {\n  return <p>src/*</p>;\n}\nfunction b() {\n  /* Why. */\n}", "b"},
		{"a.go", "package p\nvar a, b = 1, 2", "b"},
		{"a.py", "a = 1; b = 2", "b"},
		{"a.py", "def a():\n  b, c = f()", ""},
		{"a.c", "void a() {\nCHECK(b)\n}", ""},
		{"a.py", "class B:\n  def a(self, b=1):\n    c = \"\"\"\ndef d(): pass\"\"\"", ""},
		{"a.rs", "fn a<F>(f: F)\nwhere F: Fn(u8)\n{\n}", ""},
		{"a.c", "#if A\nint a(int b) {\n#else\nint a(void) {\n#endif\n}", "part of an #if"},
		{"a.c", "static int\na(void)\n{\n#if A\nout:\n#endif\n}", ""},
	} {
		if got := Entangled(c.file, c.text, Named(Of(c.file, c.text), "a")[0]); got != c.want {
			t.Errorf("%q has %q, not %q", c.text, got, c.want)
		}
	}
}

func FuzzOf(f *testing.F) {
	f.Add("def f(:\n  '''\n}{ fn a() { typedef struct {} ;")
	f.Add("def f():\n  'a'\n  return 1\nfunc f() {}\nfunction f() {}")
	f.Fuzz(func(t *testing.T, text string) {
		for _, file := range []string{"a.py", "a.go", "a.ts", "a.rs", "a.c"} {
			for _, d := range Of(file, text) {
				if d.First < 1 || d.First > d.Line || d.Line > d.Last || d.Last > strings.Count(text, "\n")+1 {
					t.Errorf("%s: %+v", file, d)
				}
				Entangled(file, text, d)
				Replaced(file, text, d, text)
			}
			Rewritten(file, text, text)
		}
	})
}
