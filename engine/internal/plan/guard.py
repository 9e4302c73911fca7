import gc, json, os, pathlib, sys
target = pathlib.Path(sys.argv.pop()).resolve()
before = target.read_bytes() if target.is_file() else None
def spare(event: str, args: tuple) -> None:
    writes = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR) and not isinstance(args[0], int)
    if writes and pathlib.Path(args[0]).resolve() != target or event in ("os.remove", "os.rename", "os.system", "subprocess.Popen") and args[0] != str(target):
        raise PermissionError(f"this step may not change {args[0]}")
target.parent.mkdir(parents=True, exist_ok=True)
sys.addaudithook(spare)
try:
    exec(compile(sys.stdin.read(), "script", "exec"), {"__name__": "__main__"})
    if target.suffix == ".json" and target.is_file():
        gc.collect()
        json.loads(target.read_bytes())
except BaseException as stop:
    if not isinstance(stop, SystemExit) or stop.code:
        if before is not None:
            target.write_bytes(before)
        elif target.is_file():
            os.remove(str(target))
        line, frame = getattr(stop, "lineno", 0), stop.__traceback__
        while frame:
            line, frame = frame.tb_lineno if frame.tb_frame.f_code.co_filename == "script" else line, frame.tb_next
        sys.exit(f"line {line}: {type(stop).__name__}: {stop}")
