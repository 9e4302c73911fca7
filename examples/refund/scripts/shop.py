"""A shop in one JSON file. Usage: shop.py COMMAND, with the arguments as JSON on standard input.

The shop is shop.json in the current folder. Until the first write makes that, it is the skill's own data/shop.json.
"""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import Any, Callable, Dict

Record = Dict[str, Any]

LIVE = Path("shop.json")
SEED = Path(__file__).parent.parent / "data" / "shop.json"


class Failure(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Shop:
    def __init__(self, data: Record, request_id: str) -> None:
        self.data = data
        self.request_id = request_id

    def find(self, table: str, key: str) -> Record:
        if key not in self.data[table]:
            raise Failure("NOT_FOUND", f"{key} is not among the shop's {table}. Ask the user for the right one.")
        return self.data[table][key]

    def find_refund(self, refund_id: str) -> Record:
        for refund in self.data["refunds"]:
            if refund["id"] == refund_id:
                return refund
        raise Failure("NOT_FOUND", f"There is no refund {refund_id}.")

    def order(self, args: Record) -> Record:
        order_id = args["order_id"].strip().upper()
        order = self.find("orders", order_id)
        paid = sum(r["amount"] for r in self.data["refunds"] if r["order_id"] == order_id and not r["cancelled"])
        return {"id": order_id, "item": self.find("items", order["sku"])["name"], "sku": order["sku"], "total": order["total"], "refunded": paid}

    def policy(self, args: Record) -> Record:
        order = self.order(args)
        age, limit = self.data["orders"][order["id"]]["days_since_delivery"], self.data["return_days"]
        objection = ""
        if order["refunded"]:
            objection = "It has been refunded already."
        elif self.find("items", order["sku"])["final_sale"]:
            objection = "It was a final sale."
        elif age > limit:
            objection = f"It was delivered {age} days ago, and returns close after {limit}."
        return {"order_id": order["id"], "refundable": not objection, "why": objection or f"It is within {limit} days of delivery."}

    def stock(self, args: Record) -> Record:
        return {"sku": args["sku"], "in_stock": self.find("items", args["sku"])["in_stock"]}

    def refund(self, args: Record) -> Record:
        refunds = self.data["refunds"]
        # The same request id means a retry of a call that may have worked.
        refund = next((r for r in refunds if self.request_id and r["request_id"] == self.request_id), None)
        if refund is None:
            refund = {
                "id": f"R-{len(refunds) + 1}", "order_id": self.order(args)["id"], "amount": args["amount"], "reason": args["reason"],
                "cancelled": False, "restocked": False, "request_id": self.request_id,
            }
            refunds.append(refund)
        return {key: refund[key] for key in ("id", "order_id", "amount", "reason")}

    def item_of(self, refund: Record) -> Record:
        return self.find("items", self.find("orders", refund["order_id"])["sku"])

    def restock(self, args: Record) -> Record:
        refund = self.find_refund(args["refund_id"])
        item = self.item_of(refund)
        if not item["warehouse_open"]:
            raise Failure("WAREHOUSE_CLOSED", f"The warehouse that holds {item['name']} takes no returns.")
        if not refund["restocked"] and not refund["cancelled"]:
            refund["restocked"] = True
            item["in_stock"] += 1
        return {"item": item["name"], "in_stock": item["in_stock"]}

    def cancel(self, args: Record) -> Record:
        refund = self.find_refund(args["refund_id"])
        if refund["restocked"]:
            self.item_of(refund)["in_stock"] -= 1
        refund.update(cancelled=True, restocked=False)
        return {"id": refund["id"], "cancelled": True}


def handle(command: str, args: Record, request_id: str) -> Record:
    """Run one command, and return its envelope."""
    shop = Shop(json.loads((LIVE if LIVE.exists() else SEED).read_bytes()), request_id)
    reads: dict[str, Callable[[Record], Record]] = {"order": shop.order, "policy": shop.policy, "stock": shop.stock}
    writes: dict[str, Callable[[Record], Record]] = {"refund": shop.refund, "restock": shop.restock, "cancel": shop.cancel}
    try:
        data = {**reads, **writes}[command](args)
    except Failure as failure:
        return {"success": False, "error_code": failure.code, "error_message": str(failure)}
    if command in writes:
        # A rename, so that being killed cannot leave half a shop.
        draft = LIVE.with_suffix(".tmp")
        draft.write_text(json.dumps(shop.data, indent=2) + "\n", encoding="utf-8")
        draft.replace(LIVE)
    return {"success": True, "data": data}


if __name__ == "__main__":
    print(json.dumps(handle(sys.argv[1], json.load(sys.stdin), os.environ.get("CINCH_REQUEST_ID", ""))))
