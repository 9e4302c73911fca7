import json, os, pathlib, sys, traceback
target = pathlib.Path(sys.argv.pop()).resolve()
before = target.read_bytes() if target.is_file() else None
def spare(event: str, args: tuple) -> None:
    writes = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR) and not isinstance(args[0], int)
    if event in ("os.rename", "os.system", "subprocess.Popen") or (writes or event == "os.remove") and pathlib.Path(args[0]).resolve() != target:
        raise PermissionError(f"this step may not change {args[0]}")
target.parent.mkdir(parents=True, exist_ok=True)
sys.addaudithook(spare)
names = {"__name__": "__main__"}
try:
    try:
        exec(compile(sys.stdin.read(), "script", "exec"), names)
    except SystemExit as stop:
        if stop.code:
            raise
    names.clear()
    if before and not target.stat().st_size:
        raise ValueError(f"{target.name} was emptied before it was read")
    if target.suffix == ".json" and target.is_file():
        json.loads(target.read_bytes())
except BaseException as stop:
    if before is not None:
        target.write_bytes(before)
    elif target.is_file():
        target.unlink()
    lines = [f"line {frame.lineno}: " for frame in traceback.extract_tb(stop.__traceback__) if frame.filename == "script"]
    print(*lines[-1:], type(stop).__name__, ": ", stop, sep="", flush=True)
    os._exit(1)
