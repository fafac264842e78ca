using UdonSharp;
using VRC.SDK3.UdonNetworkCalling;

namespace Sanuki.Kernels
{
    [UdonBehaviourSyncMode(BehaviourSyncMode.NoVariableSync)]
    public class Shuffle : TsBehaviour
    {
        private int[] _deck = new int[0];

        [NetworkCallable]
        public void Run(int seed)
        {
            _deck = new int[52];
            for (int i = 0; i < 52; i++) _deck[i] = i;
            for (int last = 51; last > 0; last--)
            {
                seed = seed * 1103515245 + 12345;
                int other = ((seed >> 16) & 0x7FFF) % (last + 1);
                int held = _deck[last];
                _deck[last] = _deck[other];
                _deck[other] = held;
            }
        }
    }
}
