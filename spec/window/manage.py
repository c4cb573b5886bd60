# manage.py WINDOW close|minimise|restore
# Does to a window what the ICCCM has a window manager do.
import ctypes
import struct
import sys
from ctypes import c_long, c_void_p

x11 = ctypes.CDLL("libX11.so.6")
x11.XOpenDisplay.restype = c_void_p
display, window, action = c_void_p(x11.XOpenDisplay(None)), int(sys.argv[1]), sys.argv[2]


def atom(name):
    return x11.XInternAtom(display, name.encode(), False)


if action == "close":
    CLIENT_MESSAGE = 33
    event = struct.pack("iLiPLLil", CLIENT_MESSAGE, 0, 0, 0, window, atom("WM_PROTOCOLS"), 32, atom("WM_DELETE_WINDOW"))
    x11.XSendEvent(display, c_long(window), False, c_long(0), event.ljust(192, b"\0"))
else:
    state, change = {"restore": (1, x11.XMapWindow), "minimise": (3, x11.XUnmapWindow)}[action]
    name = c_long(atom("WM_STATE"))
    x11.XChangeProperty(display, c_long(window), name, name, 32, 0, struct.pack("ll", state, 0), 2)
    change(display, c_long(window))
x11.XCloseDisplay(display)
