"""An FTP server with a password, and with the habits of other servers where they are asked for."""
import json
import logging
import os
import sys
import time

from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.filesystems import AbstractedFS
from pyftpdlib.handlers import FTPHandler
from pyftpdlib.servers import FTPServer

options = json.loads(sys.argv[1])
habits = options["habits"]
hidden = {"MLSD", "MLST"} if {"no-mlsd", "dos", "unknown-style", "empty-list-a"} & set(habits) else set()
hidden |= {"SIZE", "MDTM", "EPSV"} if "bare" in habits else set()


class Files(AbstractedFS):
    def format_list(self, folder, names, ignore_err=True):
        if "dos" not in habits and "unknown-style" not in habits:
            yield from super().format_list(folder, names, ignore_err)
            return
        for name in names:
            path = os.path.join(folder, name)
            size = "<DIR>" if os.path.isdir(path) else os.path.getsize(path)
            when = time.strftime("%m-%d-%y  %I:%M%p", time.gmtime(os.path.getmtime(path)))
            line = f"{when} {size:>20} {name}" if "dos" in habits else f"{name};1  {size}/9  [PARTNER]  (RWED,RWED,,)"
            yield f"{line}\r\n".encode()


class Handler(FTPHandler):
    abstracted_fs = Files
    auth_failed_timeout = 0
    proto_cmds = {name: value for name, value in FTPHandler.proto_cmds.items() if name not in hidden}

    def pre_process_command(self, line, command, argument):
        with open(options["log"], "a") as log:
            log.write(line + "\n")
        if "empty-list-a" in habits and line == "LIST -a":
            return self.push_dtp_data(b"", cmd="LIST")
        if "echo" in habits and command == "PASS":
            return self.respond(f"530 The password {argument} is wrong.")
        return super().pre_process_command(line, command, argument)

    def ftp_RNTO(self, path):
        if "rename-refuses" in habits and os.path.exists(path):
            return self.respond("553 Cannot create a file when that file already exists.")
        return super().ftp_RNTO(path)


forbidden = ("f" if "no-rename" in habits else "") + ("d" if "no-delete" in habits else "")
Handler.authorizer = DummyAuthorizer()
Handler.authorizer.add_user(
    options["user"], options["password"], options["folder"], "".join(p for p in "elradfmw" if p not in forbidden)
)
logging.basicConfig(level=logging.ERROR)
FTPServer(("127.0.0.1", options["port"]), Handler).serve_forever()
