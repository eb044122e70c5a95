"""Submodules that ``import mxnet`` loads in MXNet, so that programs use them after importing only their packages."""

# ruff: noqa: F401
import collections.abc
import email.utils
import html.entities
import http.client
import http.cookiejar
import http.cookies
import importlib.abc
import importlib.machinery
import importlib.metadata
import importlib.resources
import importlib.util
import multiprocessing.connection
import multiprocessing.pool
import multiprocessing.queues
import multiprocessing.reduction
import multiprocessing.resource_sharer
import urllib.error
import urllib.parse
import urllib.request
import xml.parsers.expat
