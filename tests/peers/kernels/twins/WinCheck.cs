using UdonSharp;
using VRC.SDK3.UdonNetworkCalling;

namespace Sanuki.Kernels
{
    [UdonBehaviourSyncMode(BehaviourSyncMode.NoVariableSync)]
    public class WinCheck : TsBehaviour
    {
        private bool _won;

        [NetworkCallable]
        public void Run(int[] cells, int column, int row)
        {
            if (cells == null) cells = new int[0];
            int disc = cells[column * 6 + row];
            _won = disc != 0 && (Count(cells, column, row, 1, 0, disc) + Count(cells, column, row, -1, 0, disc) >= 3
                || Count(cells, column, row, 0, 1, disc) + Count(cells, column, row, 0, -1, disc) >= 3
                || Count(cells, column, row, 1, 1, disc) + Count(cells, column, row, -1, -1, disc) >= 3
                || Count(cells, column, row, 1, -1, disc) + Count(cells, column, row, -1, 1, disc) >= 3);
        }

        private static int Count(int[] cells, int x, int y, int across, int up, int disc)
        {
            int length = 0;
            x += across;
            y += up;
            while (x >= 0 && x < 7 && y >= 0 && y < 6 && cells[x * 6 + y] == disc)
            {
                length++;
                x += across;
                y += up;
            }
            return length;
        }
    }
}
