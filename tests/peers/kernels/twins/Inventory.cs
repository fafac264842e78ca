using UdonSharp;
using VRC.SDK3.UdonNetworkCalling;

namespace Sanuki.Kernels
{
    [UdonBehaviourSyncMode(BehaviourSyncMode.NoVariableSync)]
    public class Inventory : TsBehaviour
    {
        private int[] _words = new int[0];
        private int _count;

        [NetworkCallable]
        public void Run(bool[] owned)
        {
            if (owned == null) owned = new bool[0];
            int length = owned.Length;
            _words = new int[(length + 31) >> 5];
            _count = 0;
            for (int item = 0; item < length; item++)
            {
                if (owned[item])
                {
                    _words[item >> 5] |= 1 << item;
                    _count++;
                }
            }
        }
    }
}
