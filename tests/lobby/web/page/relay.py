"""A loopback relay before the web port. It records, and can delay, cut, or add HTTPS."""

import asyncio
import ssl
import threading
from contextlib import suppress
from urllib.parse import urlsplit

from wsproto.frame_protocol import FrameProtocol


class Relay:
    def __init__(self, page, delay_s=0.0, certificate=None):
        self._port, self._delay_s = urlsplit(page).port, delay_s
        self._streams, self._writers = [], []  # Each way of each connection.
        context = certificate and ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        if context:
            context.load_cert_chain(certificate)
        self._loop = asyncio.new_event_loop()
        listen = asyncio.start_server(self._serve, "127.0.0.1", 0, ssl=context)
        self._listener = self._loop.run_until_complete(listen)
        port = self._listener.sockets[0].getsockname()[1]
        self.page = f"{'https' if context else 'http'}://127.0.0.1:{port}/"
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    async def _serve(self, *browser):
        with suppress(OSError, asyncio.CancelledError):
            server = await asyncio.open_connection("127.0.0.1", self._port)
            await asyncio.gather(
                self._copy(browser[0], server[1]), self._copy(server[0], browser[1])
            )

    async def _copy(self, reader, writer):
        self._streams.append(stream := bytearray())
        self._writers.append(writer)
        with suppress(OSError):
            while data := await reader.read(2**16):
                stream += data
                self._loop.call_later(self._delay_s, self._pass_on, writer, data)
        self._loop.call_later(self._delay_s, writer.close)

    def _pass_on(self, writer, data):
        if writer in self._writers and not writer.is_closing():
            writer.write(data)

    def before(self, link):
        """The same link, by way of this relay."""
        return f"{self.page}#{urlsplit(link).fragment}"

    def go_silent(self):
        """As when a phone changes its network: what is open carries no more, and nobody is told."""
        self._writers = []

    @property
    def bytes_carried(self):
        return sum(map(len, self._streams))

    def capture(self):
        """All that has passed, with what a browser masked in its WebSockets laid bare."""
        streams = [bytes(stream) for stream in self._streams]
        for stream in [stream for stream in streams if stream.startswith(b"GET /ws?")]:
            frames = FrameProtocol(client=False, extensions=[])
            frames.receive_bytes(stream.partition(b"\r\n\r\n")[2])
            streams += [it.payload for it in frames.received_frames() if it.opcode.name == "BINARY"]
        return b"\n".join(streams)

    def close(self):
        async def stop():
            self._listener.close()
            tasks = asyncio.all_tasks() - {asyncio.current_task()}
            for task in tasks:
                task.cancel()
            for writer in self._writers:
                writer.close()
            await asyncio.gather(*tasks, return_exceptions=True)

        asyncio.run_coroutine_threadsafe(stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
