"""A mock of GitHub's and GitLab's comment APIs on loopback. It prints its port, and keeps the
comments in comments.json. Only the token `writer` may write."""
import json
import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlparse

LISTS = r"/repos/owner/project/issues/7/comments|/projects/5/merge_requests/7/notes"
ONES = {"PATCH": r"/repos/owner/project/issues/comments/(\d+)", "PUT": r"/projects/5/merge_requests/7/notes/(\d+)"}

# More than a page of a stranger's comments, which carry our marks.
comments = [{"id": i, "by": "stranger", "body": "<!-- perfpipe: perfpipe -->"} for i in range(120)]


class Api(BaseHTTPRequestHandler):
    def answer(self, code, value=None):
        self.send_response(code)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def is_gitlab(self):
        return "PRIVATE-TOKEN" in self.headers

    def do_GET(self):
        url = urlparse(self.path)
        if url.path == "/user":
            return self.answer(200, {"username": "bot"}) if self.is_gitlab() else self.answer(403)
        if not re.fullmatch(LISTS, url.path):
            return self.answer(404)
        query = parse_qs(url.query)
        size, page = int(query["per_page"][0]), int(query["page"][0])
        author, name = ("author", "username") if self.is_gitlab() else ("user", "login")
        self.answer(200, [{**c, author: {name: c["by"]}} for c in comments[(page - 1) * size : page * size]])

    def write(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        if (self.headers["PRIVATE-TOKEN"] or self.headers["Authorization"]) not in ("writer", "Bearer writer"):
            return self.answer(403)
        match = re.fullmatch(ONES.get(self.command, LISTS), self.path)
        if not match:
            return self.answer(404)
        if self.command == "POST":
            comments.append({"id": len(comments), "by": "bot" if self.is_gitlab() else "github-actions[bot]"})
        comments[int(match[1]) if match.groups() else -1]["body"] = body
        with open("comments.json", "w") as file:
            json.dump([c for c in comments if c["by"] != "stranger"], file)
        self.answer(200, {})

    do_POST = do_PATCH = do_PUT = write


server = HTTPServer(("127.0.0.1", 0), Api)
print(server.server_port, flush=True)
server.serve_forever()
