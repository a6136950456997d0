package org.fabtally.agent.export;

import io.airlift.compress.zstd.ZstdCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Zstandard for Parquet with no native library, which would need an executable temporary directory. */
final class JavaZstd implements CompressionCodecFactory.BytesInputCompressor {
    private final ZstdCompressor zstd = new ZstdCompressor();
    private final ByteArrayOutputStream gathered = new ByteArrayOutputStream();
    private byte[] compressed = {};

    /** The result holds until the next call. */
    @Override
    public BytesInput compress(BytesInput page) throws IOException {
        gathered.reset();
        page.writeAllTo(gathered);
        byte[] plain = gathered.toByteArray();
        int bound = zstd.maxCompressedLength(plain.length);
        if (compressed.length < bound) {
            compressed = new byte[bound];
        }
        return BytesInput.from(compressed, 0, zstd.compress(plain, 0, plain.length, compressed, 0, bound));
    }

    @Override
    public CompressionCodecName getCodecName() {
        return CompressionCodecName.ZSTD;
    }

    @Override
    public void release() {}
}
