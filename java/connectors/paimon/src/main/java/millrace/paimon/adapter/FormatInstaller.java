package millrace.paimon.adapter;

import java.util.Map;
import org.apache.paimon.append.AppendOnlyWriter;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.memory.MemoryOwner;
import org.apache.paimon.memory.MemoryPoolFactory;
import org.apache.paimon.memory.MemorySegmentPool;
import org.apache.paimon.mergetree.MergeTreeWriter;
import org.apache.paimon.mergetree.compact.MergeTreeCompactManager;
import org.apache.paimon.mergetree.compact.MergeTreeCompactRewriter;

/**
 * Gives each bucket's writer another format. It is Paimon's pool of write buffers, which is the one
 * thing that hears of every new writer before that has opened a file.
 */
final class FormatInstaller extends MemoryPoolFactory {
    private final WriterMembers members;
    private final FileFormat format;

    /** Takes the place of {@code stock}, which must not have been used. */
    FormatInstaller(WriterMembers members, MemoryPoolFactory stock, FileFormat format) {
        super((MemorySegmentPool) members.pages.get(stock));
        this.members = members;
        this.format = format;
    }

    @Override
    public void notifyNewOwner(MemoryOwner writer) {
        super.notifyNewOwner(writer);
        if (writer instanceof AppendOnlyWriter) {
            members.appendFormat.set(writer, format);
        } else if (writer instanceof MergeTreeWriter) {
            installIn(members.flushedFiles.get(writer));
            Object compaction = members.compaction.get(writer);
            if (compaction instanceof MergeTreeCompactManager) {
                Object rewriter = members.rewriter.get(compaction);
                if (rewriter instanceof MergeTreeCompactRewriter) {
                    installIn(members.compactedFiles.get(rewriter));
                }
            }
        }
    }

    /** Levels that have another format keep it. */
    @SuppressWarnings("unchecked")
    private void installIn(Object keyedFiles) {
        Object formats = members.formats.get(members.formatContext.get(keyedFiles));
        ((Map<String, FileFormat>) formats).put(format.getFormatIdentifier(), format);
    }
}
